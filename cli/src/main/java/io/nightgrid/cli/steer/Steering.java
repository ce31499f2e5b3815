package io.nightgrid.cli.steer;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.job.JobTree;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.DryRun;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Jobs;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.cli.shell.Trees;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;

/** Makes one change to some jobs. A job that it doesn't suit holds up no other. */
record Steering(
    Change change,
    Amendment amendment,
    JobQuery query,
    DryRun.Mode mode,
    JobPrinter printer,
    Terminal err) {
  /** How many jobs one run of kubectl patches. */
  private static final int BATCH = 100;

  Exit run() {
    List<JobTree> jobs = query.list();
    var complaints = new ArrayList<>(query.missingFrom(jobs));
    var edits = new LinkedHashMap<Edit, List<String>>();
    var results = new ArrayList<JobTree>();
    for (JobTree job : jobs) {
      Verdict judged = change.judge(job, query.kubectl());
      Verdict verdict =
          judged instanceof Verdict.Patch plain
              ? amendment.amend(job, plain.spec(), query.kubectl(), mode)
              : judged;
      if (verdict instanceof Verdict.Patch patch) {
        var edit = new Edit(job.namespace(), patch.spec());
        edits.computeIfAbsent(edit, key -> new ArrayList<>()).add(job.name());
      } else if (verdict instanceof Verdict.Needless needless) {
        say(job, "unchanged (" + needless.why() + ")");
        results.add(job);
      } else if (query.names().isEmpty() && judged instanceof Verdict.Impossible) {
        say(job, "skipped (" + job.phase() + ")");
      } else if (verdict instanceof Verdict.Impossible impossible) {
        complaints.add("Job " + job.name() + " " + impossible.why());
      }
    }
    complaints.forEach(complaint -> err.message(Colour.RED, "error: " + complaint));
    edits.forEach((edit, names) -> results.addAll(patch(edit, names)));
    if (jobs.isEmpty() && complaints.isEmpty()) {
      err.line("No jobs " + query.place() + ".");
    }
    printer.print(results, query.names().size() == 1, out -> {});
    return complaints.isEmpty() ? Exit.OK : Exit.REFUSED;
  }

  private List<JobTree> patch(Edit edit, List<String> names) {
    var patched = new ArrayList<JobTree>();
    for (int from = 0; from < names.size(); from += BATCH) {
      var arguments = new ArrayList<>(List.of(Jobs.RESOURCE));
      arguments.addAll(names.subList(from, Math.min(names.size(), from + BATCH)));
      arguments.addAll(
          List.of(
              "--namespace=" + edit.namespace(),
              "--type=merge",
              "--patch=" + Trees.object().set("spec", edit.spec()),
              "--request-timeout=60s",
              "--output=json",
              mode.argument()));
      patched.addAll(query.kubectl().stream(this::read, "patch", arguments.toArray(String[]::new)));
    }
    return patched;
  }

  /** Tells of each job as it is done, so that it is clear which were if a later one fails. */
  private List<JobTree> read(InputStream output) throws IOException {
    var jobs = new ArrayList<JobTree>();
    JsonParser parser = Trees.parser(output);
    for (JsonNode json = Trees.next(parser); json.isObject(); json = Trees.next(parser)) {
      var job = new JobTree(json);
      jobs.add(job);
      say(job, change.done() + mode.suffix());
    }
    return jobs;
  }

  private void say(JobTree job, String words) {
    if (printer.isText()) {
      String where = query.namespace().isEmpty() ? " in " + job.namespace() : "";
      printer.out().line(job.reference() + where + " " + words);
    }
  }

  private record Edit(String namespace, JsonNode spec) {}
}
