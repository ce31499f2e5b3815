package io.nightgrid.operator.mapping;

import io.nightgrid.api.v1alpha1.CustomDialect;
import io.nightgrid.api.v1alpha1.SolverSpec;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Finds the faults in a Solver's spec that its schema can't. */
public final class SolverSpecValidator {
  private SolverSpecValidator() {}

  public static Optional<String> problem(SolverSpec spec) {
    CustomDialect custom = spec.custom();
    if (custom == null) {
      return Optional.empty();
    }
    var checkpoint = Optional.ofNullable(custom.checkpoint());
    return Optional.ofNullable(custom.rankFiles())
        .flatMap(text -> inPattern("spec.custom.rankFiles", text, true))
        .or(
            () ->
                checkpoint.flatMap(
                    it -> inPattern("spec.custom.checkpoint.files", it.files(), false)));
  }

  private static Optional<String> inPattern(String field, String text, boolean needsRank) {
    try {
      int groups = Pattern.compile(text).matcher("").groupCount();
      return needsRank && groups == 0
          ? Optional.of(field + " has no group. Put the rank's number in parentheses.")
          : Optional.empty();
    } catch (PatternSyntaxException e) {
      return Optional.of(
          "%s is not a regular expression: %s near character %d. Write it in Java's syntax, with .* for any text."
              .formatted(field, e.getDescription(), e.getIndex() + 1));
    }
  }
}
