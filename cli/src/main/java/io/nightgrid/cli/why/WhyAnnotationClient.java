package io.nightgrid.cli.why;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.explain.ExplainAnnotation;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Asks the operator for an explanation, through an {@link ExplainAnnotation}. */
record WhyAnnotationClient(Kubectl kubectl, Duration timeout) {
  private static final Duration POLL = Duration.ofMillis(250);

  /** Returns the operator's answer about one object, and leaves no annotation on it. */
  String ask(String kind, String name) throws InterruptedException {
    String key =
        ExplainAnnotation.PREFIX + Long.toHexString(ThreadLocalRandom.current().nextLong());
    Instant deadline = Instant.now().plus(timeout);
    annotate(kind, name, key, ExplainAnnotation.ASKED);
    try {
      while (Instant.now().isBefore(deadline)) {
        String value =
            ObjectMetadata.of(kubectl.json("", "get", kind, name)).annotations().get(key);
        if (value == null) {
          // The operator drops questions when too many are asked of one object at once.
          annotate(kind, name, key, ExplainAnnotation.ASKED);
        } else if (!value.equals(ExplainAnnotation.ASKED)) {
          return value;
        }
        Thread.sleep(POLL.toMillis());
      }
    } finally {
      annotate(kind, name, key, null);
    }
    throw CommandException.unavailable(
        "The operator said nothing about %s in %d s. Ask an administrator whether it is running."
            .formatted(name, timeout.toSeconds()));
  }

  private void annotate(String kind, String name, String key, @Nullable String value) {
    ObjectNode patch = ApiJson.object();
    patch.putObject("metadata").putObject("annotations").put(key, value);
    kubectl.run("", "patch", kind, name, "--type=merge", "--patch=" + patch);
  }
}
