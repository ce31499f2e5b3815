package io.nightgrid.cli.why;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.job.Times;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Jobs;
import io.nightgrid.cli.shell.Output;
import io.nightgrid.cli.shell.Trees;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** Finds the object, gets the answer and prints it. */
record Inquiry(Question question, Output output) {
  void aboutJob(String typedName) throws InterruptedException {
    var job = new JobTree(new Jobs(question.kubectl()).get(typedName));
    if (!job.phase().equals("Pending")) {
      print(job, fromStatus(job));
      return;
    }
    try {
      print(job, JobExplanation.parse(question.ask(Jobs.RESOURCE, job.name())));
    } catch (WireFormatException e) {
      throw unreadable(e);
    } catch (CommandException e) {
      // Someone who may only read, or whose operator is down, still learns the reason.
      print(job, fromStatus(job));
      throw e;
    }
  }

  void aboutDesktop(String typedName) throws InterruptedException {
    // An agent registers its host in lower case.
    String name = typedName.strip().toLowerCase(Locale.ROOT);
    JsonNode node = question.kubectl().json("", "get", "--ignore-not-found", "--", "nodes", name);
    if (!node.at("/metadata/labels")
        .path(NodeMetadataKeys.ROLE)
        .asText()
        .equals(NodeMetadataKeys.DESKTOP)) {
      throw new CommandException(
          Exit.REFUSED,
          "No desktop has registered as %s. See those that have: %s"
              .formatted(name, question.kubectl().suggest("nightgrid desktops")));
    }
    try {
      DesktopExplanation answer = DesktopExplanation.parse(question.ask("nodes", name));
      output.print(
          Trees.read(VersionedJson.write(answer)),
          out -> new Explanation(out, Times.localClock()).ofDesktop(name, answer));
    } catch (WireFormatException e) {
      throw unreadable(e);
    }
  }

  private void print(JobTree job, JobExplanation answer) {
    output.print(
        Trees.read(VersionedJson.write(answer)),
        out -> new Explanation(out, Times.localClock()).ofJob(job, answer));
  }

  private static JobExplanation fromStatus(JobTree job) {
    return new JobExplanation(
        JobExplanation.VERSION,
        Instant.now(),
        job.phase(),
        job.reason(),
        job.message(),
        /* place= */ null,
        job.spec().path("ranks").asInt(),
        List.of(),
        /* earliestStart= */ null,
        /* forecast= */ "");
  }

  private static CommandException unreadable(WireFormatException e) {
    return new CommandException(
        Exit.REFUSED,
        "The operator's answer can't be read (%s). Install the plugin of the operator's version."
            .formatted(e.getMessage()),
        e);
  }
}
