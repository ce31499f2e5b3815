package io.nightgrid.grid.blah;

import com.fasterxml.jackson.databind.JsonNode;

/** Where a job stands, in BLAH's terms. */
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

  /** What has been asked for counts at once, since blahpd acts on the very next status. */
  static BlahJobStatus of(JsonNode job) {
    String phase = job.at("/status/phase").asText();
    if (phase.equals("Succeeded") || phase.equals("Failed") || phase.equals("Stopped")) {
      return COMPLETED;
    }
    if (phase.equals("Cancelled") || job.at("/spec/cancel").asBoolean()) {
      return REMOVED;
    }
    boolean suspendedByOperator =
        phase.equals("Suspended") && !job.at("/status/reason").asText().equals(phase);
    if (suspendedByOperator || job.at("/spec/suspend").asBoolean()) {
      return HELD;
    }
    return phase.equals("Running") || phase.equals("Checkpointing") ? RUNNING : IDLE;
  }

  /** Returns the ClassAd of a status line. */
  static String classAd(BlahJobId name, JsonNode job, boolean withHost) {
    BlahJobStatus blahStatus = of(job);
    var ad =
        new StringBuilder("[BatchJobId=\"%s\";JobStatus=%d;".formatted(name, blahStatus.number));
    JsonNode status = job.path("status");
    if (blahStatus == COMPLETED && status.path("phase").asText().equals("Succeeded")) {
      ad.append("ExitCode=0;");
    } else if (blahStatus == COMPLETED) {
      int code = status.path("exitCode").asInt();
      ad.append("ExitCode=%d;".formatted(code == 0 ? UNKNOWN_EXIT_CODE : code))
          .append(
              "ExitReason=\"%s\";".formatted(sanitizeForClassAd(status.path("message").asText())));
    } else if (blahStatus == RUNNING && withHost) {
      ad.append(
          "WorkerNode=\"%s\";"
              .formatted(sanitizeForClassAd(status.at("/attempt/hosts/0/node").asText())));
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
