package io.nightgrid.cli.verify;

import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.submit.SubmitCommand;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiKind;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.protocol.metadata.PodContract;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** What a verification asks of the cluster. */
record VerificationClient(Kubectl kubectl, PrintWriter err) {
  private static final String JOBS = ApiKind.DYNA_JOB.resource();

  DynaJobView getJob(String name) {
    return DynaJobView.of(kubectl.json("", "get", "--", JOBS, name));
  }

  /** Runs {@code submit}, so that the job is checked and built as an engineer's would be. */
  DynaJobView submit(String name, String every, List<String> arguments)
      throws InterruptedException {
    var words = new ArrayList<>(kubectl.options());
    words.addAll(List.of("--name=" + name, "--checkpoint-every=" + every, "--output=json"));
    words.addAll(arguments);
    var submit = new SubmitCommand();
    var printed = new StringWriter();
    new CommandLine(submit)
        .setOut(new PrintWriter(printed))
        .setErr(err)
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .parseArgs(words.toArray(String[]::new));
    submit.call();
    return DynaJobView.of(ApiJson.read(printed.toString()));
  }

  void patch(String job, Map<String, Object> spec) {
    String patch = ApiJson.toTree(Map.of("spec", spec)).toString();
    kubectl.run("", "patch", JOBS, job, "--type=merge", "--patch=" + patch);
  }

  /** Kills a job's pods with no time for a checkpoint, as an owner's return does. */
  void killPods(String jobUid) {
    String selector = "--selector=" + PodContract.JOB_UID + "=" + jobUid;
    kubectl.run("", "delete", "pods", selector, "--grace-period=0", "--force", "--wait=false");
  }

  void delete(String job) {
    kubectl.run("", "delete", JOBS, job, "--ignore-not-found", "--wait=false");
  }
}
