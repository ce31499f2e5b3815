package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.api.names.EnvironmentSecrets;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.submit.draft.DraftedJobs;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.environment.BatchEnvironments;
import io.nightgrid.cli.submit.environment.EnvironmentSecretWriter;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.KubectlException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/** Creates named jobs in groups, each with the Secret that holds its jobs' environment. */
final class DynaJobSender {
  /** Held while a Secret has no owners. At Ctrl-C the JVM waits for it, so that none is left. */
  private static final Lock SENDING = new ReentrantLock(true);

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(SENDING::lock));
  }

  private final JobQuery allJobs;
  private final BatchEnvironments environments;
  private final EnvironmentSecretWriter secrets;
  private final TerminalWriter err;

  DynaJobSender(JobQuery allJobs, BatchEnvironments environments, TerminalWriter err) {
    this.allJobs = allJobs;
    this.environments = environments;
    this.secrets = new EnvironmentSecretWriter(allJobs.kubectl(), allJobs.namespace());
    this.err = err;
  }

  /** Creates these jobs of the batch in order, and returns them as the server has stored them. */
  List<DynaJobView> send(DraftedJobs batch, List<JobDraft> drafts, DryRunOption.Mode mode) {
    var made = new ArrayList<DynaJobView>();
    try (var bar = new ProgressBar(err)) {
      while (made.size() < drafts.size()) {
        List<JobDraft> group = nextGroup(drafts.subList(made.size(), drafts.size()));
        List<DynaJobView> manifests = group.stream().map(batch::manifest).toList();
        Map<String, String> environment = environments.secretDataOf(group.get(0));
        made.addAll(
            environment.isEmpty() || mode != DryRunOption.Mode.NONE
                ? create(manifests, mode)
                : createWith(environment, manifests));
        if (group.size() < drafts.size()) {
          bar.show(
              made.size(),
              drafts.size(),
              "%d of %d jobs submitted".formatted(made.size(), drafts.size()));
        }
      }
    }
    return made;
  }

  private List<JobDraft> nextGroup(List<JobDraft> rest) {
    Map<String, String> environment = environments.secretDataOf(rest.get(0));
    return rest.stream()
        .limit(EnvironmentSecrets.MAX_OWNERS)
        .takeWhile(draft -> environments.secretDataOf(draft).equals(environment))
        .toList();
  }

  /** The Secret comes first, since a job may start at once. */
  private List<DynaJobView> createWith(
      Map<String, String> environment, List<DynaJobView> manifests) {
    SENDING.lock();
    try {
      EnvironmentSecretWriter.Created secret = secrets.create(environment);
      manifests.forEach(
          job -> job.json().withObject("/spec/command").put("environmentSecret", secret.name()));
      List<DynaJobView> made;
      try {
        made = create(manifests, DryRunOption.Mode.NONE);
      } catch (KubectlException e) {
        setOwnersOrDelete(secret, () -> jobsThatName(secret.name(), manifests.get(0)));
        throw e;
      }
      setOwnersOrDelete(secret, () -> made);
      return made;
    } finally {
      SENDING.unlock();
    }
  }

  /** A request that failed may still have made some jobs, or all. */
  private List<DynaJobView> jobsThatName(String secret, DynaJobView first) {
    return JobQuery.ofSubmission(allJobs.kubectl(), allJobs.namespace(), first).list().stream()
        .filter(
            job ->
                job.spec().command() != null
                    && secret.equals(job.spec().command().environmentSecret()))
        .toList();
  }

  /** The jobs run all the same, so a failure here must not pass for one of the submission. */
  private void setOwnersOrDelete(
      EnvironmentSecretWriter.Created secret, Supplier<List<DynaJobView>> jobs) {
    try {
      secrets.setOwnersOrDelete(secret, jobs.get());
    } catch (KubectlException e) {
      err.warning(
          "The Secret with your environment won't go by itself. %s Once its jobs have ended, run: %s"
              .formatted(
                  e.getMessage(),
                  allJobs.kubectl().suggest("delete secret --wait=false " + secret.name())));
    }
  }

  private List<DynaJobView> create(List<DynaJobView> manifests, DryRunOption.Mode mode) {
    JsonNode document =
        manifests.size() == 1 ? manifests.get(0).json() : JobPrinter.list(manifests);
    String[] arguments = {"--filename=-", "--output=json", mode.argument()};
    String answer = allJobs.kubectl().run(document.toString(), "create", arguments);
    List<DynaJobView> made = ApiJson.readAll(answer).stream().map(DynaJobView::of).toList();
    if (made.size() != manifests.size()) {
      throw new KubectlException(
          KubectlException.Kind.FAILED, "kubectl create did not confirm every job.", null);
    }
    return made;
  }
}
