package io.nightgrid.cli.submit.draft;

import static io.nightgrid.cli.submit.options.OptionValidator.duration;
import static io.nightgrid.cli.submit.options.OptionValidator.labelKey;
import static io.nightgrid.cli.submit.options.OptionValidator.labelValue;
import static io.nightgrid.cli.submit.options.OptionValidator.matching;
import static io.nightgrid.cli.submit.options.OptionValidator.signal;
import static io.nightgrid.cli.submit.options.OptionValidator.size;
import static io.nightgrid.cli.submit.options.OptionValidator.within;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.EnvVar;
import io.nightgrid.api.v1alpha1.SecretEnvVar;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.options.JobSpecOptions;
import io.nightgrid.kubectl.ApiJson;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Applies the options to a manifest. They override a script's lines and what a restart inherits.
 */
public record JobOptionApplier(JobSpecOptions options, List<String> solverArguments) {

  private static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w+)}");

  public void applyTo(JobDraft draft) {
    ObjectNode job = draft.manifest();
    ObjectNode spec = job.withObjectProperty("spec");
    set(spec, "/solverName", options.solver, JobNameSanitizer::fromArgument);
    set(spec, "/ranks", options.ranks, n -> within("--ranks", n, JobQuantities.MAX_RANKS));
    if (!solverArguments.isEmpty()) {
      solverArguments.stream()
          .map(word -> filledIn(word, draft.values()))
          .forEach(spec.putArray("args")::add);
    }
    set(spec, "/postRun", options.postRun, JobOptionApplier::shellCommand);
    set(spec, "/queueName", options.queue, name -> labelValue("--queue", name));
    set(spec, "/runTime", options.runTime, time -> duration("--run-time", time));
    String memory = options.memoryPerRank;
    set(spec, "/requires/memoryPerRank", memory, text -> size("--memory-per-rank", text));
    set(spec, "/requires/scratch", options.scratch, text -> size("--scratch", text));
    set(spec, "/placement/hosts", options.hosts, hosts -> hosts);
    String every = options.checkpointEvery;
    set(spec, "/checkpoint/every", every, time -> duration("--checkpoint-every", time));
    String signal = options.checkpointSignal;
    set(spec, "/checkpoint/mode", signal, any -> DynaJobSpec.CheckpointMode.SELF);
    set(spec, "/checkpoint/signal", signal, name -> signal("--checkpoint-signal", name));
    set(spec, "/checkpoint/mode", options.checkpoint, mode -> mode);
    if (options.suspend) {
      spec.put("suspend", true);
    }
    if (options.keep) {
      spec.put("ttlSecondsAfterFinished", -1);
    }
    var variables = new LinkedHashMap<>(options.env);
    variables.putAll(draft.values());
    variables.forEach(
        (name, value) ->
            setVariable(spec.withArrayProperty("env"), "--env", name, new EnvVar(name, value)));
    options.secretEnv.forEach((name, reference) -> secretVariable(spec, name, reference));
    options.labels.forEach(
        (key, value) ->
            job.withObject("/metadata/labels")
                .put(labelKey(key), value.isEmpty() ? "" : labelValue("--labels", value)));
  }

  private static String filledIn(String word, Map<String, String> values) {
    return PLACEHOLDER
        .matcher(word)
        .replaceAll(
            found -> Matcher.quoteReplacement(values.getOrDefault(found.group(1), found.group())));
  }

  /** Sets a field from an option, if the option was given. */
  private static <T> void set(
      ObjectNode spec, String field, @Nullable T option, Function<T, Object> toValue) {
    if (option != null) {
      JsonPointer path = JsonPointer.compile(field);
      spec.withObject(path.head())
          .set(path.last().getMatchingProperty(), ApiJson.toTree(toValue.apply(option)));
    }
  }

  private static List<String> shellCommand(String line) {
    return List.of("/bin/sh", "-c", matching("--post-run", line, "(?s).*\\S.*", "a command"));
  }

  private static void secretVariable(ObjectNode spec, String name, String reference) {
    String wanted = "a Secret and its key, such as portal/token";
    matching("--secret-env", reference, "[^/]+/[-._A-Za-z0-9]+", wanted);
    int slash = reference.indexOf('/');
    String secret = JobNameSanitizer.fromArgument(reference.substring(0, slash));
    var variable = new SecretEnvVar(name, secret, reference.substring(slash + 1));
    setVariable(spec.withArrayProperty("secretEnv"), "--secret-env", name, variable);
  }

  /** Adds a variable, in place of any of that name. */
  private static void setVariable(ArrayNode all, String option, String name, Record variable) {
    matching(option, name, "[A-Za-z_][A-Za-z0-9_]*", "a name of letters, digits and _");
    all.removeIf(old -> old.path("name").asText().equals(name));
    all.add(ApiJson.toTree(variable));
  }
}
