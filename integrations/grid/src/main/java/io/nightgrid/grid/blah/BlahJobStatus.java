package io.nightgrid.grid.blah;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.kubectl.ApiResource;
import java.util.Objects;

/** A job's status as BLAH numbers it. */
enum BlahJobStatus {
  IDLE(1),
  RUNNING(2),
  REMOVED(3),
  COMPLETED(4),
  HELD(5);

  private static final int UNKNOWN_EXIT_CODE = 255;

  private final int number;

  BlahJobStatus(int number) {
    this.number = number;
  }

  /** A request to cancel or suspend counts at once, since blahpd acts on the very next status. */
  static BlahJobStatus of(ApiResource<DynaJobSpec, DynaJobStatus> job) {
    String phase = Objects.toString(job.status().phase(), "");
    if (phase.equals("Succeeded") || phase.equals("Failed") || phase.equals("Stopped")) {
      return COMPLETED;
    }
    if (phase.equals("Cancelled") || job.spec().cancel()) {
      return REMOVED;
    }
    boolean suspendedByOperator = phase.equals("Suspended") && !phase.equals(job.status().reason());
    if (suspendedByOperator || job.spec().suspend()) {
      return HELD;
    }
    return phase.equals("Running") || phase.equals("Checkpointing") ? RUNNING : IDLE;
  }

  /** Returns the ClassAd of a status line. */
  static String classAd(
      BlahJobId name, ApiResource<DynaJobSpec, DynaJobStatus> job, boolean withHost) {
    BlahJobStatus blahStatus = of(job);
    var ad =
        new StringBuilder("[BatchJobId=\"%s\";JobStatus=%d;".formatted(name, blahStatus.number));
    DynaJobStatus status = job.status();
    if (blahStatus == COMPLETED && "Succeeded".equals(status.phase())) {
      ad.append("ExitCode=0;");
    } else if (blahStatus == COMPLETED) {
      int code = Objects.requireNonNullElse(status.exitCode(), 0);
      String reason = sanitizeForClassAd(Objects.toString(status.message(), ""));
      ad.append(
          "ExitCode=%d;ExitReason=\"%s\";".formatted(code == 0 ? UNKNOWN_EXIT_CODE : code, reason));
    } else if (blahStatus == RUNNING && withHost) {
      var attempt = status.attempt();
      String node =
          attempt == null || attempt.hosts().isEmpty() ? "" : attempt.hosts().get(0).node();
      ad.append("WorkerNode=\"%s\";".formatted(sanitizeForClassAd(node)));
    }
    return ad.append(']').toString();
  }

  /** Returns text that can't end a string or an ad, or take a line past BLAH's 1,024 bytes. */
  static String sanitizeForClassAd(String text) {
    String plain = text.replace('"', '\'').replaceAll("[^ -~]|[\\\\;\\[\\]]", " ");
    return plain.substring(0, Math.min(plain.length(), 400)).replaceAll(" +", " ").strip();
  }

  boolean isFinal() {
    return this == REMOVED || this == COMPLETED;
  }
}
