package io.nightgrid.storage.checkpoint;

import io.nightgrid.storage.store.JobStore;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;

/**
 * The store's record of which hosts could not read a checkpoint. Bad memory, a bad network card or
 * a stale cache makes an intact checkpoint look damaged, so one host's report proves nothing.
 */
public record CheckpointDamageLog(JobStore store) {
  private static final String REPORTS = "damage/";
  private static final String SKIPPED = "passed-over/";

  /**
   * Records what hosts have found in one attempt, and returns what all reports add up to.
   *
   * @param subject names what could not be read, in a form that suits a key
   * @param findings by host
   */
  public Evidence add(String subject, int attempt, Map<String, String> findings)
      throws IOException {
    String prefix = REPORTS + subject + "/";
    var keys = new HashSet<>(store.list(prefix));
    boolean reportedBefore = !keys.isEmpty();
    for (Map.Entry<String, String> finding : findings.entrySet()) {
      String key = prefix + "attempt-" + attempt + "/" + finding.getKey();
      store.createIfAbsent(key, finding.getValue() + "\n");
      keys.add(key);
    }
    if (keys.stream().map(key -> key.substring(key.lastIndexOf('/'))).distinct().count() > 1) {
      return Evidence.TWO_HOSTS;
    }
    return reportedBefore ? Evidence.ONE_HOST_AGAIN : Evidence.ONE_HOST;
  }

  /** Drops the reports on something that has now been read without a fault. */
  public void withdraw(String subject) throws IOException {
    CheckpointPruner.delete(store, store.list(REPORTS + subject + "/"));
  }

  /** Notes that the job goes on without this manifest. No file up to its number is pruned. */
  public void markSkipped(int number) throws IOException {
    store.createIfAbsent(SKIPPED + number, "");
  }

  /** Returns a history as the job has gone on from it, without what was skipped. */
  public ManifestHistory withoutSkipped(ManifestHistory history) throws IOException {
    List<Integer> numbers = skippedNumbers();
    return new ManifestHistory(
        history.lastNumber(),
        history.manifests().stream().filter(found -> !numbers.contains(found.number())).toList(),
        history.unreadable().stream().filter(number -> !numbers.contains(number)).toList());
  }

  /** Returns the highest number that was skipped; 0 for none. */
  int lastSkipped() throws IOException {
    return skippedNumbers().stream().max(Integer::compare).orElse(0);
  }

  private List<Integer> skippedNumbers() throws IOException {
    return store.list(SKIPPED).stream()
        .map(key -> key.substring(SKIPPED.length()))
        .filter(name -> name.matches("\\d{1,9}"))
        .map(Integer::valueOf)
        .toList();
  }

  /** Who has found the damage. */
  public enum Evidence {
    ONE_HOST,
    /** In two attempts. */
    ONE_HOST_AGAIN,
    TWO_HOSTS
  }
}
