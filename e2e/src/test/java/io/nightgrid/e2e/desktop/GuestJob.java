package io.nightgrid.e2e.desktop;

import static org.awaitility.Awaitility.await;

import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.e2e.cluster.YamlDocument;
import io.nightgrid.e2e.fixtures.ExampleJob;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * A job of the guests' engineer, in a folder on NFS that only a supplementary group of that user
 * may enter.
 */
record GuestJob(GuestSite site, ExampleJob job) {
  private static final String MANIFEST =
      """
      apiVersion: nightgrid.io/v1alpha1
      kind: DynaJob
      metadata: {name: %s, namespace: crash}
      spec:
        storage: {path: /proj/crash/%<s}
        input: input
        runAs: {user: 4211, group: 4211, supplementalGroups: [301]}
        ranks: 1
      """;

  /** Notes each start and each request to save, and runs until it is let finish. */
  private static final String SCRIPT =
      """
      note() { echo "$*" >> "$NIGHTGRID_JOB_DIR.notes"; }
      trap 'note "saved $NIGHTGRID_ATTEMPT"; exit' TERM
      %s
      note "started $NIGHTGRID_ATTEMPT"
      until [ -e "$NIGHTGRID_JOB_DIR.done" ]; do sleep 1; done
      """;

  /** Makes the folder of a job for the default Solver, which is LAMMPS. */
  static GuestJob prepare(GuestSite site, String name, String input) {
    site.fileServer().write("/srv/proj/crash/" + name + "/input", input);
    site.fileServer().run("chown -R engineer:crash /srv/proj/crash/" + name);
    var manifest = YamlDocument.parse(MANIFEST.formatted(name));
    return new GuestJob(site, new ExampleJob(site.site().cluster(), manifest));
  }

  /** Prepares a job that saves its own state, and begins each attempt with the given commands. */
  static GuestJob script(GuestSite site, String name, String commands) {
    return prepare(site, name, SCRIPT.formatted(commands))
        .with("/spec/solverName", "shell")
        .with("/spec/checkpoint/mode", "Self");
  }

  /** Submits such a job for ws-1 alone, and returns once its commands have run. */
  static GuestJob startOnDesktop(GuestSite site, String name, String commands) {
    return script(site, name, commands).onDesktop().submit().awaitStart(1);
  }

  GuestJob with(String pointer, Object value) {
    return new GuestJob(site, job.with(pointer, value));
  }

  GuestJob onDesktop() {
    return with("/spec/requires/software", List.of(site.desktop().name()));
  }

  GuestJob submit() {
    job.submit();
    return this;
  }

  GuestJob awaitStart(int attempt) {
    job.awaitRunning(attempt);
    site.fileServer().await("grep -q 'started %d' %s.notes".formatted(attempt, onServer()));
    return this;
  }

  void awaitCheckpoint() {
    awaitStatus(status -> status.lastCheckpoint() != null);
  }

  void awaitEnd() {
    awaitStatus(status -> status.finishedAt() != null);
  }

  private void awaitStatus(Predicate<DynaJobStatus> condition) {
    await()
        .atMost(DesktopGuest.WAIT_LIMIT)
        .pollInterval(Duration.ofSeconds(1))
        .until(job::status, condition);
  }

  List<String> notes() {
    return site.fileServer().run("cat " + onServer() + ".notes").lines().toList();
  }

  GuestJob letFinish() {
    site.fileServer().run("touch " + onServer() + ".done");
    return this;
  }

  String result(String file) {
    return site.fileServer().run("cat /srv" + job.result(file));
  }

  private String onServer() {
    return "/srv" + job.folder();
  }
}
