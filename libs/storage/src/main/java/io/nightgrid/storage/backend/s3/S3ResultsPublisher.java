package io.nightgrid.storage.backend.s3;

import static io.nightgrid.storage.files.FileNameCodec.unusedName;
import static io.nightgrid.storage.results.ResultsPublicationPlan.KEPT_SUFFIX;

import io.nightgrid.storage.backend.JobStorage.NewestOutputsCheck;
import io.nightgrid.storage.backend.s3.S3ResultsFolder.Contents;
import io.nightgrid.storage.backend.s3.S3ResultsFolder.ListedObject;
import io.nightgrid.storage.files.PathAttributes.FileType;
import io.nightgrid.storage.inputs.InputFileList.Item;
import io.nightgrid.storage.results.PublishedResults;
import io.nightgrid.storage.results.PublishingJob;
import io.nightgrid.storage.results.ResultContentSource;
import io.nightgrid.storage.results.ResultFile;
import io.nightgrid.storage.results.ResultsLedger;
import io.nightgrid.storage.results.ResultsLedger.WrittenFile;
import io.nightgrid.storage.results.ResultsPublicationPlan;
import io.nightgrid.storage.s3client.S3Bucket;
import io.nightgrid.storage.s3client.S3ErrorResponseException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A job's results in a bucket, with the same rules as on a shared file system.
 *
 * <p>A bucket can't rename a folder. So a newer job first writes a ledger in the earlier job's new
 * folder, which tells that job to go there, and then moves the objects one by one.
 */
final class S3ResultsPublisher implements PublishedResults {
  private static final int TRIES_AFTER_RACE = 8;

  private final S3ResultsFolder main;
  private final S3ResultsFolder aside;
  private final PublishingJob job;
  private volatile S3ResultsFolder folder;

  S3ResultsPublisher(S3Bucket bucket, String prefix, PublishingJob job) {
    this.main = new S3ResultsFolder(bucket, prefix);
    this.aside = main.sibling(job.suffix());
    this.job = job;
    this.folder = main;
  }

  synchronized void publish(
      ResultsPublicationPlan plan, ResultContentSource source, NewestOutputsCheck newestCheck)
      throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        claimAndPublish(plan, source, newestCheck);
        return;
      } catch (S3ErrorResponseException e) {
        if (!e.isLostRace() || tries == TRIES_AFTER_RACE) {
          throw e;
        }
      }
    }
  }

  private void claimAndPublish(
      ResultsPublicationPlan plan, ResultContentSource source, NewestOutputsCheck newestCheck)
      throws IOException {
    Contents contents = locate().listContents();
    if (folder == main && !job.isSameJob(contents.owner())) {
      claimMain(contents);
      contents = locate().listContents();
    }
    PublishingJob holder = contents.owner();
    if (folder == aside) {
      ResultsPublicationPlan.noteFolderTaken(main.url(), aside.url());
      moveTo(aside, ownedBy(job.uid(), main.listContents()));
      contents = aside.listContents();
      holder = contents.owner();
    } else if (!job.isSameJob(holder)) {
      throw S3ErrorResponseException.lostRace(main.url());
    }
    // After the listing: whatever a successor publishes from here on fails the writes' conditions.
    if ((holder != null && holder.attempt() > job.attempt()) || !newestCheck.isNewest()) {
      return;
    }
    update(contents, plan, source);
    if (folder == main && locate() == aside) {
      throw S3ErrorResponseException.lostRace(main.url());
    }
  }

  private S3ResultsFolder locate() throws IOException {
    folder = aside.readLedger().isPresent() ? aside : main;
    return folder;
  }

  private void claimMain(Contents contents) throws IOException {
    PublishingJob holder = contents.owner();
    var own = ResultsLedger.of(job, List.of());
    if (holder != null && holder.createdAt().isAfter(job.createdAt())) {
      aside.createLedgerIfAbsent(own);
      return;
    }
    if (holder != null || !contents.objects().isEmpty()) {
      S3ResultsFolder kept = holder == null ? unusedSibling() : main.sibling(holder.suffix());
      kept.createLedgerIfAbsent(ResultsLedger.of(holder, contents.ledger().files()));
      moveTo(kept, contents.objects().values());
      ResultsPublicationPlan.noteFolderMoved(main.url(), kept.url());
    }
    main.writeLedger(own, contents.listedLedger());
  }

  private S3ResultsFolder unusedSibling() throws IOException {
    S3ResultsFolder candidate = main.sibling(KEPT_SUFFIX);
    for (int number = 2; !candidate.isEmpty(); number++) {
      candidate = main.sibling(KEPT_SUFFIX + "." + number);
    }
    return candidate;
  }

  /** Moves objects out of the main folder. One that has arrived already is only deleted. */
  private void moveTo(S3ResultsFolder other, Collection<ListedObject> objects) throws IOException {
    Map<String, ListedObject> there = objects.isEmpty() ? Map.of() : other.listContents().objects();
    for (ListedObject object : objects) {
      ListedObject existing = there.get(object.name());
      if (existing == null) {
        main.move(object, other, object.name());
      } else if (isSameResult(object, existing)) {
        main.delete(object);
      } else {
        main.move(object, other, unusedName(object.name(), KEPT_SUFFIX, there::containsKey));
      }
    }
  }

  private static boolean isSameResult(ListedObject one, ListedObject other) {
    return one.written() != null
        && other.written() != null
        && one.written().digest().equals(other.written().digest());
  }

  private static List<ListedObject> ownedBy(String uid, Contents contents) {
    return contents.objects().values().stream()
        .filter(object -> object.written() != null && object.written().jobUid().equals(uid))
        .toList();
  }

  private void update(Contents contents, ResultsPublicationPlan plan, ResultContentSource source)
      throws IOException {
    List<WrittenFile> foldersAndLinks =
        plan.results().stream()
            .filter(result -> result.attributes().type() != FileType.FILE)
            .map(result -> WrittenFile.of(result, job.uid(), Instant.EPOCH))
            .toList();
    var ledger = ResultsLedger.of(job, foldersAndLinks);
    if (!ledger.equals(contents.ledger())) {
      folder.writeLedger(ledger, contents.listedLedger());
    }
    var names = new HashSet<>(contents.objects().keySet());
    var remaining = new HashMap<String, ListedObject>();
    for (ListedObject object : contents.objects().values()) {
      if (!clearIfInTheWay(object, plan, names)) {
        remaining.put(object.name(), object);
      }
    }
    for (ResultFile result : plan.results()) {
      ListedObject present = remaining.get(result.name());
      WrittenFile written = present == null ? null : present.written();
      boolean isUpToDate =
          written != null && written.equals(WrittenFile.of(result, job.uid(), written.modified()));
      if (result.attributes().type() == FileType.FILE && !isUpToDate) {
        folder.write(result, job.uid(), source, present);
      }
    }
  }

  /** Renames or deletes an object that may not stay or be replaced, and says whether it did. */
  private boolean clearIfInTheWay(
      ListedObject object, ResultsPublicationPlan plan, Set<String> names) throws IOException {
    ResultFile next = plan.named(object.name());
    WrittenFile written = object.written();
    if (written != null && !written.jobUid().equals(job.uid()) && folder == main) {
      // The earlier owner was still publishing when its folder was moved.
      moveTo(main.sibling(PublishingJob.ofUid(written.jobUid()).suffix()), List.of(object));
    } else if (written == null ? next == null : plan.isKeptVersion(written)) {
      return false;
    } else if (written == null) {
      folder.move(object, folder, plan.nameForUserFile(object.name(), names::contains));
    } else if (plan.wouldLose(written)) {
      String kept = plan.nameForLongerVersion(written, names::contains);
      folder.move(object, folder, kept, plan.isKeptVersion(written.renamed(kept)));
    } else if (next == null || next.attributes().type() != FileType.FILE) {
      folder.delete(object);
    } else {
      return false;
    }
    return true;
  }

  @Override
  public synchronized List<Item> list() throws IOException {
    Contents contents = locate().listContents();
    var items = new ArrayList<Item>();
    if (!job.isSameJob(contents.owner())) {
      return items;
    }
    for (WrittenFile entry : contents.ledger().files()) {
      if (entry.attributes().type() != FileType.FILE
          && !contents.objects().containsKey(entry.name())) {
        items.add(Item.withoutContent(entry.name(), entry.attributes()));
      }
    }
    for (ListedObject listed : contents.objects().values()) {
      if (listed.written() == null || listed.written().jobUid().equals(job.uid())) {
        items.add(listed.toItem());
      }
    }
    return items;
  }

  @Override
  public InputStream open(Item item, long offset) throws IOException {
    return folder.open(item.name(), offset, item.revision());
  }

  @Override
  public String location() {
    return folder.url();
  }
}
