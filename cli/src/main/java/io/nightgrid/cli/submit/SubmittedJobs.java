package io.nightgrid.cli.submit;

import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import java.util.List;
import java.util.stream.Stream;

/** A submission under its final name, with the jobs that it made and those that were there. */
record SubmittedJobs(DraftedJobs batch, List<DynaJobView> created, List<DynaJobView> found) {
  List<DynaJobView> all() {
    return Stream.concat(found.stream(), created.stream()).toList();
  }

  void print(JobPrinter printer, DryRunOption.Mode mode) {
    printer.print(
        all(),
        !batch.isSweep(),
        out -> {
          out.lines(found.stream().map(job -> job.reference() + " unchanged"));
          out.lines(created.stream().map(job -> job.reference() + " created" + mode.suffix()));
        });
  }
}
