package io.nightgrid.batch;

/**
 * One option of bsub or sbatch.
 *
 * @param location for messages, such as {@code job.lsf:3}
 * @param option with its dash
 * @param value empty for an option that takes none
 */
public record BatchDirective(String location, String option, String value) {
  public BatchScriptException refusal(String causeAndRemedy) {
    return new BatchScriptException(message(causeAndRemedy));
  }

  public String message(String text) {
    String shown = value.isEmpty() ? "" : " " + UntrustedText.quote(value);
    return "%s: %s%s: %s".formatted(location, option, shown, text);
  }
}
