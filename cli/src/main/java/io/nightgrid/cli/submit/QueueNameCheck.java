package io.nightgrid.cli.submit;

import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.ApiResource;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Says at once that a job names a JobQueue which the site doesn't have. */
record QueueNameCheck(Kubectl kubectl, Consumer<String> warn) {
  /**
   * A script's queue is that of another batch system, so it is dropped. One from the command line
   * stays, since an administrator may be about to add it.
   */
  void applyTo(List<JobDraft> drafts, boolean isFromCommandLine) {
    List<JobDraft> queued =
        drafts.stream().filter(draft -> draft.specTree().has("queueName")).toList();
    List<String> known = queued.isEmpty() ? null : queueNames();
    if (known == null) {
      return;
    }
    String choice = known.isEmpty() ? "" : " The site has " + String.join(", ", known) + ".";
    for (JobDraft draft : queued) {
      String name = draft.specTree().path("queueName").asText();
      if (known.contains(name)) {
        continue;
      }
      boolean dropped = draft.script() != null && !isFromCommandLine;
      if (dropped) {
        draft.specTree().remove("queueName");
      }
      warn.accept(
          "There is no JobQueue %s, so the job %s.%s"
              .formatted(
                  name,
                  dropped
                      ? "is queued as if its script named none"
                      : "can't start until there is one",
                  choice));
    }
  }

  /** Returns null for someone who may submit but not list the queues. */
  private @Nullable List<String> queueNames() {
    try {
      return ApiKind.JOB_QUEUE.list(kubectl).stream().map(ApiResource::name).toList();
    } catch (KubectlException e) {
      if (e.hasReason("Forbidden")) {
        return null;
      }
      throw e;
    }
  }
}
