package io.nightgrid.cli.submit;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.S3Storage;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.storage.JobStorageLocator;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.storage.inputs.InputFileList;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;

/** Sends the inputs of jobs in S3 to their buckets. */
record InputUploader(Kubectl kubectl, boolean overwrite, TerminalWriter err) {
  /**
   * Sends each list's files once. The jobs are as the server would store them, defaults and all.
   */
  void upload(List<JobDraft> drafts, InputListBuilder inputs, List<DynaJobView> jobs) {
    var unsent = new HashMap<String, JobDraft>();
    drafts.forEach(draft -> unsent.put(uploadKey(draft.spec()), draft));
    for (DynaJobView job : jobs) {
      JobDraft draft = unsent.remove(uploadKey(job.spec()));
      Path folder = draft == null ? null : draft.folder();
      if (draft != null && folder != null) {
        try (var bar = new ProgressBar(err)) {
          InputFileList list = inputs.listOf(draft).orElseThrow();
          new JobStorageLocator(kubectl, job).uploadInputs(folder, list, overwrite, bar);
        }
      }
    }
  }

  private static String uploadKey(DynaJobSpec spec) {
    S3Storage s3 = spec.storage().s3();
    return Objects.toString(spec.inputList(), "") + (s3 == null ? "" : s3.url());
  }
}
