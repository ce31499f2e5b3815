package io.nightgrid.grid.blah;

import com.fasterxml.jackson.databind.JsonNode;

/** Where a job stands, in BLAH's terms. */
enum Standing {
  IDLE(1),
  RUNNING(2),
  REMOVED(3),
  COMPLETED(4),
  HELD(5);

  private static final int NO_CODE = 255;

  private final int number;

  Standing(int number) {
    this.number = number;
  }

  /** What has been asked for counts at once, since blahpd acts on the very next status. */
  static Standing of(JsonNode job) {
    String phase = job.at("/status/phase").asText();
    if (phase.equals("Succeeded") || phase.equals("Failed") || phase.equals("Stopped")) {
      return COMPLETED;
    }
    if (phase.equals("Cancelled") || job.at("/spec/cancel").asBoolean()) {
      return REMOVED;
    }
    boolean stuck = phase.equals("Suspended") && !job.at("/status/reason").asText().equals(phase);
    if (stuck || job.at("/spec/suspend").asBoolean()) {
      return HELD;
    }
    return phase.equals("Running") || phase.equals("Checkpointing") ? RUNNING : IDLE;
  }

  /** Returns the ClassAd of a status line. */
  static String ad(JobName name, JsonNode job, boolean withHost) {
    Standing standing = of(job);
    var ad = new StringBuilder("[BatchJobId=\"%s\";JobStatus=%d;".formatted(name, standing.number));
    JsonNode status = job.path("status");
    if (standing == COMPLETED && status.path("phase").asText().equals("Succeeded")) {
      ad.append("ExitCode=0;");
    } else if (standing == COMPLETED) {
      int code = status.path("exitCode").asInt();
      ad.append("ExitCode=%d;".formatted(code == 0 ? NO_CODE : code))
          .append("ExitReason=\"%s\";".formatted(inAd(status.path("message").asText())));
    } else if (standing == RUNNING && withHost) {
      ad.append("WorkerNode=\"%s\";".formatted(inAd(status.at("/attempt/hosts/0/node").asText())));
    }
    return ad.append(']').toString();
  }

  /** Returns text that can't end a string or an ad, or take a line past BLAH's 1,024 bytes. */
  static String inAd(String text) {
    String plain = text.replace('"', '\'').replaceAll("[^ -~]|[\\\\;\\[\\]]", " ");
    return plain.substring(0, Math.min(plain.length(), 400)).replaceAll(" +", " ").strip();
  }

  boolean isFinal() {
    return this == REMOVED || this == COMPLETED;
  }
}
