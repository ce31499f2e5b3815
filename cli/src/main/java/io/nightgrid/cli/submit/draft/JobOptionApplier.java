package io.nightgrid.cli.submit.draft;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.EnvVar;
import io.nightgrid.api.v1alpha1.SecretEnvVar;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.cli.submit.options.OptionValidator;
import io.nightgrid.kubectl.ApiJson;
import java.util.List;

/** Applies the options to a manifest. They override #BSUB lines and what a restart inherits. */
public record JobOptionApplier(JobSpecOptions options, List<String> solverArguments) {
  private static final int MAX_RANKS = 4096;

  public void applyTo(ObjectNode job) {
    ObjectNode spec = job.withObjectProperty("spec");
    applyComputation(spec);
    applyRequirements(spec);
    applyCheckpointing(spec);
    applyLifecycle(spec);
    options.env.forEach(
        (name, value) ->
            setVariable(spec.withArrayProperty("env"), "--env", name, new EnvVar(name, value)));
    options.secretEnv.forEach((name, reference) -> secretVariable(spec, name, reference));
    options.labels.forEach(
        (key, value) ->
            job.withObject("/metadata/labels")
                .put(
                    OptionValidator.labelKey(key),
                    value.isEmpty() ? "" : OptionValidator.labelValue("--labels", value)));
  }

  private void applyComputation(ObjectNode spec) {
    if (options.solver != null) {
      spec.put("solverName", JobNameSanitizer.fromArgument(options.solver));
    }
    if (options.ranks != null) {
      spec.put("ranks", OptionValidator.within("--ranks", options.ranks, MAX_RANKS));
    }
    if (!solverArguments.isEmpty()) {
      solverArguments.forEach(spec.putArray("args")::add);
    }
    if (options.postRun != null) {
      String line =
          OptionValidator.matching("--post-run", options.postRun, "(?s).*\\S.*", "a command");
      spec.putArray("postRun").add("/bin/sh").add("-c").add(line);
    }
  }

  private void applyRequirements(ObjectNode spec) {
    if (options.queue != null) {
      spec.put("queueName", OptionValidator.labelValue("--queue", options.queue));
    }
    if (options.runTime != null) {
      spec.put("runTime", OptionValidator.duration("--run-time", options.runTime));
    }
    if (options.memoryPerRank != null) {
      String size = OptionValidator.size("--memory-per-rank", options.memoryPerRank);
      spec.withObjectProperty("requires").put("memoryPerRank", size);
    }
    if (options.scratch != null) {
      spec.withObjectProperty("requires")
          .put("scratch", OptionValidator.size("--scratch", options.scratch));
    }
    if (options.hosts != null) {

      spec.withObjectProperty("placement").set("hosts", ApiJson.toTree(options.hosts));
    }
  }

  private void applyCheckpointing(ObjectNode spec) {
    if (options.checkpointEvery != null) {
      String every = OptionValidator.duration("--checkpoint-every", options.checkpointEvery);
      spec.withObjectProperty("checkpoint").put("every", every);
    }
    if (options.checkpointSignal != null) {
      String signal = OptionValidator.signal("--checkpoint-signal", options.checkpointSignal);
      spec.withObjectProperty("checkpoint").put("mode", "Self").put("signal", signal);
    }
    if (options.checkpoint != null) {

      spec.withObjectProperty("checkpoint").set("mode", ApiJson.toTree(options.checkpoint));
    }
  }

  private void applyLifecycle(ObjectNode spec) {
    if (options.suspend) {
      spec.put("suspend", true);
    }
    if (options.keep) {
      spec.put("ttlSecondsAfterFinished", -1);
    }
  }

  private static void secretVariable(ObjectNode spec, String name, String reference) {
    OptionValidator.matching(
        "--secret-env",
        reference,
        "[^/]+/[-._A-Za-z0-9]+",
        "a Secret and its key, such as portal/token");
    int slash = reference.indexOf('/');
    String secret = JobNameSanitizer.fromArgument(reference.substring(0, slash));
    var variable = new SecretEnvVar(name, secret, reference.substring(slash + 1));
    setVariable(spec.withArrayProperty("secretEnv"), "--secret-env", name, variable);
  }

  /** Adds a variable, in place of any of that name. */
  private static void setVariable(ArrayNode all, String option, String name, Record variable) {
    OptionValidator.matching(
        option, name, "[A-Za-z_][A-Za-z0-9_]*", "a name of letters, digits and _");
    all.removeIf(old -> old.path("name").asText().equals(name));
    all.add(ApiJson.toTree(variable));
  }
}
