package io.nightgrid.grid.bsub;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;

/**
 * One option of bsub.
 *
 * @param where for messages, such as {@code job.lsf:3}
 * @param option with its dash
 * @param value empty for an option that takes none
 */
public record Directive(String where, String option, String value) {
  GridException refusal(String causeAndRemedy) {
    return new GridException(remark(causeAndRemedy));
  }

  String remark(String words) {
    return "%s: %s%s: %s"
        .formatted(where, option, value.isEmpty() ? "" : " " + Text.shown(value), words);
  }
}
