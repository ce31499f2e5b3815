package io.nightgrid.cli.why;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobLookup;
import io.nightgrid.cli.job.SweepSummary;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.kubectl.ObjectMetadata;
import io.nightgrid.protocol.explain.DesktopExplanation;
import io.nightgrid.protocol.explain.JobExplanation;
import io.nightgrid.protocol.metadata.NodeMetadataKeys;
import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Finds a job or a desktop, gets the operator's explanation of it, and prints that. */
record WhyAction(WhyAnnotationClient client, OutputOption output) {
  void explainJob(String typedName) throws InterruptedException {
    JobLookup.Named named = new JobLookup(client.kubectl()).getJobOrSweep(typedName);
    // Of a sweep, the first job that waits is explained, or else the first that needs attention.
    DynaJobView job =
        Stream.of("Pending", "Suspended", "Failed")
            .flatMap(phase -> named.jobs().stream().filter(each -> each.phase().equals(phase)))
            .findFirst()
            .orElse(named.jobs().get(0));
    if (named.isSweep() && output.isText()) {
      output.print(job, out -> out.line(SweepSummary.of(job.sweep(), named.jobs())));
    }
    if (!job.phase().equals("Pending")) {
      print(job, fromStatus(job));
      return;
    }
    try {
      print(job, JobExplanation.parse(client.ask(ApiKind.DYNA_JOB.resource(), job.name())));
    } catch (WireFormatException e) {
      throw unreadable(e);
    } catch (CommandException | KubectlException e) {
      // Someone who may only read, or whose operator is down, still learns the reason.
      print(job, fromStatus(job));
      throw e;
    }
  }

  void explainDesktop(String typedName) throws InterruptedException {
    // An agent registers its host in lower case.
    String name = typedName.strip().toLowerCase(Locale.ROOT);
    JsonNode node = client.kubectl().json("", "get", "--ignore-not-found", "--", "nodes", name);
    if (!ObjectMetadata.of(node).label(NodeMetadataKeys.ROLE).equals(NodeMetadataKeys.DESKTOP)) {
      throw CommandException.refused(
          "No desktop has registered as %s. See those that have: %s"
              .formatted(name, client.kubectl().suggest("nightgrid desktops")));
    }
    try {
      DesktopExplanation answer = DesktopExplanation.parse(client.ask("nodes", name));
      JsonNode data = ApiJson.read(VersionedJson.write(answer));
      output.print(data, out -> new WhyAnswerPrinter(out).printDesktop(name, answer));
    } catch (WireFormatException e) {
      throw unreadable(e);
    }
  }

  private void print(DynaJobView job, JobExplanation answer) {
    JsonNode data = ApiJson.read(VersionedJson.write(answer));
    output.print(data, out -> new WhyAnswerPrinter(out).printJob(job, answer));
  }

  private static JobExplanation fromStatus(DynaJobView job) {
    return new JobExplanation(
        JobExplanation.VERSION,
        Instant.now(),
        job.phase(),
        job.reason(),
        job.message(),
        /* place= */ null,
        job.spec().ranks(),
        List.of(),
        /* earliestStart= */ null,
        /* forecast= */ "");
  }

  private static CommandException unreadable(WireFormatException e) {
    return CommandException.refused(
        "The operator's answer can't be read (%s). Install the plugin of the operator's version."
            .formatted(e.getMessage()),
        e);
  }
}
