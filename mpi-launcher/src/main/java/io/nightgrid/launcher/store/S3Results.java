package io.nightgrid.launcher.store;

import io.nightgrid.launcher.FileNames;
import io.nightgrid.launcher.store.PathAttributes.FileType;
import io.nightgrid.launcher.store.ResultsLedger.Written;
import io.nightgrid.launcher.store.S3ResultsFolder.Contents;
import io.nightgrid.launcher.store.S3ResultsFolder.Listed;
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
final class S3Results implements Published {
  private static final int TRIES_AFTER_RACE = 8;

  private final S3ResultsFolder main;
  private final S3ResultsFolder aside;
  private final ResultsOwner job;
  private volatile S3ResultsFolder folder;

  S3Results(Bucket bucket, String prefix, ResultsOwner job) {
    this.main = new S3ResultsFolder(bucket, prefix);
    this.aside = main.sibling(job.suffix());
    this.job = job;
    this.folder = main;
  }

  synchronized void publish(Publication publication, S3Store store, NewestOutputsCheck standing)
      throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        claimAndPublish(publication, store, standing);
        return;
      } catch (RefusedException e) {
        if (!e.isLostRace() || tries == TRIES_AFTER_RACE) {
          throw e;
        }
      }
    }
  }

  private void claimAndPublish(Publication publication, S3Store store, NewestOutputsCheck standing)
      throws IOException {
    Contents contents = locate().survey();
    if (folder == main && !job.isSameJob(contents.owner())) {
      claimMain(contents);
      contents = locate().survey();
    }
    ResultsOwner holder = contents.owner();
    if (folder == aside) {
      Publication.noteFolderTaken(main.url(), aside.url());
      moveTo(aside, ownedBy(job.uid(), main.survey()));
      contents = aside.survey();
      holder = contents.owner();
    } else if (!job.isSameJob(holder)) {
      throw RefusedException.lostRace(main.url());
    }
    // After the listing: whatever a successor publishes from here on fails the writes' conditions.
    if ((holder != null && holder.attempt() > job.attempt()) || !standing.isNewest()) {
      return;
    }
    update(contents, publication, store);
    if (folder == main && locate() == aside) {
      throw RefusedException.lostRace(main.url());
    }
  }

  private S3ResultsFolder locate() throws IOException {
    folder = aside.readLedger().isPresent() ? aside : main;
    return folder;
  }

  private void claimMain(Contents contents) throws IOException {
    ResultsOwner holder = contents.owner();
    var own = ResultsLedger.of(job, List.of());
    if (holder != null && holder.createdAt().isAfter(job.createdAt())) {
      aside.createLedgerIfAbsent(own);
      return;
    }
    if (holder != null || !contents.objects().isEmpty()) {
      S3ResultsFolder kept = holder == null ? unusedSibling() : main.sibling(holder.suffix());
      kept.createLedgerIfAbsent(ResultsLedger.of(holder, contents.ledger().files()));
      moveTo(kept, contents.objects().values());
      Publication.noteFolderMoved(main.url(), kept.url());
    }
    main.writeLedger(own, contents.listedLedger());
  }

  private S3ResultsFolder unusedSibling() throws IOException {
    S3ResultsFolder candidate = main.sibling(Publication.KEPT);
    for (int number = 2; !candidate.isEmpty(); number++) {
      candidate = main.sibling(Publication.KEPT + "." + number);
    }
    return candidate;
  }

  /** Moves objects out of the main folder. One that has arrived already is only deleted. */
  private void moveTo(S3ResultsFolder other, Collection<Listed> objects) throws IOException {
    Map<String, Listed> there = objects.isEmpty() ? Map.of() : other.survey().objects();
    for (Listed object : objects) {
      Listed namesake = there.get(object.name());
      if (namesake == null) {
        main.move(object, other, object.name());
      } else if (isSameResult(object, namesake)) {
        main.delete(object);
      } else {
        main.move(
            object, other, FileNames.unused(object.name(), Publication.KEPT, there::containsKey));
      }
    }
  }

  private static boolean isSameResult(Listed one, Listed other) {
    return one.written() != null
        && other.written() != null
        && one.written().digest().equals(other.written().digest());
  }

  private static List<Listed> ownedBy(String uid, Contents contents) {
    return contents.objects().values().stream()
        .filter(object -> object.written() != null && object.written().jobUid().equals(uid))
        .toList();
  }

  private void update(Contents contents, Publication publication, S3Store store)
      throws IOException {
    var ledger =
        ResultsLedger.of(
            job,
            publication.results().stream()
                .filter(result -> result.attributes().type() != FileType.FILE)
                .map(result -> Written.of(result, job.uid(), Instant.EPOCH))
                .toList());
    if (!ledger.equals(contents.ledger())) {
      folder.writeLedger(ledger, contents.listedLedger());
    }
    var names = new HashSet<>(contents.objects().keySet());
    var remaining = new HashMap<String, Listed>();
    for (Listed object : contents.objects().values()) {
      if (!clearIfInTheWay(object, publication, names)) {
        remaining.put(object.name(), object);
      }
    }
    for (ResultFile result : publication.results()) {
      Listed present = remaining.get(result.name());
      Written written = present == null ? null : present.written();
      boolean isUpToDate =
          written != null && written.equals(Written.of(result, job.uid(), written.modified()));
      if (result.attributes().type() == FileType.FILE && !isUpToDate) {
        folder.write(result, job.uid(), store, present);
      }
    }
  }

  /** Renames or deletes an object that may not stay or be replaced, and says whether it did. */
  private boolean clearIfInTheWay(Listed object, Publication publication, Set<String> names)
      throws IOException {
    ResultFile next = publication.named(object.name());
    Written written = object.written();
    if (written != null && !written.jobUid().equals(job.uid()) && folder == main) {
      // The earlier owner was still publishing when its folder was moved.
      moveTo(main.sibling(ResultsOwner.ofUid(written.jobUid()).suffix()), List.of(object));
    } else if (written == null ? next == null : publication.isKeptVersion(written)) {
      return false;
    } else if (written == null) {
      folder.rename(object, publication.nameForUsers(object.name(), names::contains));
    } else if (publication.wouldLose(written)) {
      folder.rename(object, publication.nameForLonger(written, names::contains));
    } else if (next == null || next.attributes().type() != FileType.FILE) {
      folder.delete(object);
    } else {
      return false;
    }
    return true;
  }

  @Override
  public synchronized List<Item> list() throws IOException {
    Contents contents = locate().survey();
    var items = new ArrayList<Item>();
    if (!job.isSameJob(contents.owner())) {
      return items;
    }
    for (Written entry : contents.ledger().files()) {
      if (entry.attributes().type() != FileType.FILE
          && !contents.objects().containsKey(entry.name())) {
        items.add(Item.withoutContent(entry.name(), entry.attributes()));
      }
    }
    for (Listed listed : contents.objects().values()) {
      Written written = listed.written();
      if (written == null || written.jobUid().equals(job.uid())) {
        items.add(
            new Item(
                listed.name(),
                listed.object().size(),
                listed.object().lastModified(),
                listed.object().eTag(),
                written == null ? null : written.digest(),
                S3ResultsFolder.attributesIn(listed.metadata())));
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
