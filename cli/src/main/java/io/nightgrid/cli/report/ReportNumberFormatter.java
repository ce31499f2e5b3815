package io.nightgrid.cli.report;

import java.math.BigDecimal;
import java.util.Locale;

/** Numbers as people read them. */
final class ReportNumberFormatter {
  private ReportNumberFormatter() {}

  /** Gives small amounts more decimals, so that a few minutes don't show as nothing. */
  static String hours(BigDecimal hours) {
    double value = hours.doubleValue();
    if (value == 0 || value >= 100) {
      return String.format(Locale.ROOT, "%,.0f", value);
    }
    return String.format(Locale.ROOT, value >= 1 ? "%.1f" : "%.3f", value);
  }

  static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  static String share(BigDecimal part, BigDecimal whole) {
    double share = whole.signum() == 0 ? 0 : part.doubleValue() / whole.doubleValue();
    return String.format(Locale.ROOT, share > 0 && share < 0.01 ? "%.2f%%" : "%.1f%%", 100 * share);
  }
}
