package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.KubectlException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Puts a batch in the cluster.
 *
 * @param namespace asks for all the jobs of the namespace
 * @param mayRename whether the name was made up, and so may get a number
 */
record DynaJobCreator(JobQuery namespace, boolean mayRename) {
  /** How often a name may be lost to someone who submits the same deck at the same moment. */
  private static final int MAX_NAME_RACES = 20;

  Result create(DraftedJobs batch, DryRunOption.Mode mode) {
    return batch.isSweep() ? sweep(batch, mode) : single(batch, mode);
  }

  /** The first try needs no list of the namespace, which may be long. */
  private Result single(DraftedJobs batch, DryRunOption.Mode mode) {
    for (int race = 0; ; race++) {
      DraftedJobs named =
          mayRename ? batch.withUnusedName(race == 0 ? List.of() : namespace.list()) : batch;
      try {
        return new Result(named, send(named.manifests(), mode), List.of());
      } catch (KubectlException e) {
        if (!e.hasReason("AlreadyExists")) {
          throw e;
        }
        if (!mayRename || race == MAX_NAME_RACES) {
          throw DraftedJobs.nameTaken(named.name(), namespace.kubectl());
        }
      }
    }
  }

  private Result sweep(DraftedJobs batch, DryRunOption.Mode mode) {
    List<DynaJobView> existing = namespace.list();
    DraftedJobs named = mayRename ? batch.withUnusedName(existing) : batch;
    List<DynaJobView> found = named.alreadyAmong(existing, namespace.kubectl());
    Set<String> made = found.stream().map(DynaJobView::name).collect(Collectors.toSet());
    List<DynaJobView> rest =
        named.manifests().stream().filter(job -> !made.contains(job.name())).toList();
    if (rest.isEmpty()) {
      return new Result(named, rest, found);
    }
    // The jobs differ in little, so what the cluster would refuse shows in the first.
    send(rest.subList(0, 1), DryRunOption.Mode.SERVER);
    try {
      return new Result(named, send(rest, mode), found);
    } catch (KubectlException e) {
      throw new CommandException(
          ExitCode.of(e),
          "%s Some of the sweep may have been submitted. To add the rest, run this again with: --name %s"
              .formatted(e.getMessage(), named.name()),
          e);
    }
  }

  private List<DynaJobView> send(List<DynaJobView> manifests, DryRunOption.Mode mode) {
    JsonNode document =
        manifests.size() == 1 ? manifests.get(0).json() : JobPrinter.list(manifests);
    String[] arguments = {"--filename=-", "--output=json", mode.argument()};
    String answer = namespace.kubectl().run(document.toString(), "create", arguments);
    return ApiJson.readAll(answer).stream().map(DynaJobView::of).toList();
  }

  /** The batch under its final name, the jobs that were made, and those that were there. */
  record Result(DraftedJobs batch, List<DynaJobView> created, List<DynaJobView> found) {
    List<DynaJobView> all() {
      return Stream.concat(found.stream(), created.stream()).toList();
    }
  }
}
