package io.nightgrid.cli.submit.dependency;

import io.nightgrid.api.v1alpha1.CommandSpec;
import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.SubmittedScript;
import io.nightgrid.cli.submit.options.OptionValidator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A job or a sweep to wait for, as the command line or a script names it.
 *
 * @param name as it was written
 * @param index of the one element of an array that is meant
 * @param isScriptName whether it is read as LSF reads a name: the submitter's latest job that a
 *     script has called so
 */
public record DependencyRequest(
    String name, @Nullable Integer index, Dependency.Outcome outcome, boolean isScriptName) {
  /** Returns those of the command line, or else those of the job's script. */
  public static List<DependencyRequest> of(List<String> options, JobDraft draft) {
    SubmittedScript script = draft.script();
    if (!options.isEmpty() || script == null) {
      return options.stream().map(DependencyRequest::parse).toList();
    }
    boolean isLsf = script.job().system() == CommandSpec.BatchSystem.LSF;
    return script.job().dependencies().stream()
        .map(each -> new DependencyRequest(each.job(), each.index(), each.outcome(), isLsf))
        .toList();
  }

  static DependencyRequest parse(String option) {
    // An empty name is what a shell gives when the submission before this one has failed.
    OptionValidator.matching(
        "--after",
        option.strip(),
        "(?i)[^:]+(:(success|failure|any))?",
        "a job's name, alone or with :success, :failure or :any");
    String[] parts = option.strip().split(":", -1);
    String outcome = parts.length == 1 ? "success" : parts[1];
    return new DependencyRequest(
        parts[0], null, Dependency.Outcome.valueOf(outcome.toUpperCase(Locale.ROOT)), false);
  }

  /** Says whether it is written as {@code dynajob/NAME}, which means that job and no later one. */
  boolean isExact() {
    return !isScriptName && name.contains("/");
  }

  /** Returns the name of the job or the whole array. */
  String wholeName() {
    return JobNameSanitizer.fromArgument(name);
  }

  /** Returns the name that the job or the sweep has if it got no number. */
  String objectName() {
    return elementOf(wholeName());
  }

  String elementOf(String sweep) {
    return index == null ? sweep : JobNameSanitizer.sanitize(sweep + "-" + index);
  }

  /** With no cluster to ask, a name is taken for a job's. */
  public Dependency unresolved() {
    return new Dependency(objectName(), null, null, outcome);
  }
}
