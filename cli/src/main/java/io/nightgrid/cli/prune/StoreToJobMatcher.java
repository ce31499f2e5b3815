package io.nightgrid.cli.prune;

import io.nightgrid.api.v1alpha1.RestartFrom;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.prune.ClassifiedStore.Use;
import io.nightgrid.storage.store.JobStore;
import io.nightgrid.storage.store.RetiredStoreMarker;
import io.nightgrid.storage.store.StoreJobRecord;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Matches stores with the jobs of one namespace. A job counts as ended only on proof. */
final class StoreToJobMatcher {
  private final String namespace;
  private final String namespaceUid;
  private final Instant now;
  private final Map<String, DynaJobView> byUid = new HashMap<>();

  /** The uids and names of the jobs from whose dumps live jobs may yet start. */
  private final Set<String> restartSources = new HashSet<>();

  /** {@code namespaceUid} is empty if the user may not read the namespace. */
  StoreToJobMatcher(String namespace, String namespaceUid, List<DynaJobView> jobs, Instant now) {
    this.namespace = namespace;
    this.namespaceUid = namespaceUid;
    this.now = now;
    for (DynaJobView job : jobs) {
      byUid.put(job.uid(), job);
      RestartFrom source = job.spec().restartFrom();
      if (isLive(job) && source != null) {
        restartSources.add(Objects.toString(job.status().restartFromUid(), source.jobName()));
      }
    }
  }

  /** A retry that the operator has yet to see shows in the generation. */
  static boolean isLive(DynaJobView job) {
    return !job.hasEnded()
        || Objects.requireNonNullElse(job.status().observedGeneration(), 0L)
            < job.metadata().generation();
  }

  ClassifiedStore classify(String uid, JobStore store) throws IOException {
    DynaJobView job = byUid.get(uid);
    ClassifiedStore classified = job == null ? withoutJob(uid, store) : of(job);
    boolean hasEnded = classified.use() == Use.SUCCEEDED || classified.use() == Use.UNFINISHED;
    boolean isSource =
        restartSources.contains(uid)
            || (classified.exists() && restartSources.contains(classified.job()));
    return hasEnded && isSource ? classified.with(Use.RESTART) : classified;
  }

  private static ClassifiedStore of(DynaJobView job) {
    Use ended = job.succeeded() ? Use.SUCCEEDED : Use.UNFINISHED;
    long user = job.spec().runAs().user();
    return new ClassifiedStore(job.name(), job.phase(), isLive(job) ? Use.LIVE : ended, user, true);
  }

  private ClassifiedStore withoutJob(String uid, JobStore store) throws IOException {
    StoreJobRecord owner = StoreJobRecord.of(store).orElse(null);
    String name = owner == null ? uid : owner.name();
    long user = owner == null ? -1 : owner.user();
    if (RetiredStoreMarker.hasExpired(store, now)) {
      return new ClassifiedStore(name, "Expired", Use.SUCCEEDED, user, false);
    }
    if (owner != null && !owner.namespace().isEmpty() && !owner.namespace().equals(namespace)) {
      return new ClassifiedStore(name, "In " + owner.namespace(), Use.OTHER_NAMESPACE, user, false);
    }
    if (owner == null || owner.namespaceUid() == null || namespaceUid.isEmpty()) {
      return new ClassifiedStore(name, "Unknown", Use.UNKNOWN, user, false);
    }
    if (!namespaceUid.equals(owner.namespaceUid())) {
      return new ClassifiedStore(name, "In another cluster", Use.OTHER_CLUSTER, user, false);
    }
    Use use = RetiredStoreMarker.isPresentIn(store) ? Use.SUCCEEDED : Use.UNFINISHED;
    return new ClassifiedStore(name, "Deleted", use, user, false);
  }
}
