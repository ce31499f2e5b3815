package io.nightgrid.cli.report;

import java.math.BigDecimal;
import java.util.Locale;

/** Words and numbers as people read them. */
final class ReportWording {
  private ReportWording() {}

  /** Says a desktop's state or an attempt's ending in plain words. */
  static String inPlainWords(String word) {
    return switch (word) {
      case "Busy" -> "Ran a job";
      case "Idle" -> "Open, with no job";
      case "Spare" -> "Not needed, or the pool was full";
      case "OwnerActive" -> "Owner at the desk";
      case "OwnerBusy" -> "Owner's programs used the CPU";
      case "ForbiddenProcess" -> "A listed program was running";
      case "LowDisk" -> "Too little disk";
      case "LowMemory" -> "Too little memory";
      case "Paused" -> "Paused on the desktop";
      case "Lost", "NotReady" -> "Switched off or unreachable";
      case "Held" -> "Held by an administrator";
      case "Cordoned" -> "Cordoned by an administrator";
      case "Resting" -> "Waiting after it had evicted a job";
      case "SetAside" -> "Set aside by its agent";
      case "Deleted" -> "Job deleted";
      case "Failed" -> "Solver failed";
      default -> spaced(word);
    };
  }

  private static String spaced(String word) {
    String spaced = word.replaceAll("(?<=[a-z])(?=[A-Z])", " ");
    return spaced.isEmpty()
        ? spaced
        : spaced.charAt(0) + spaced.substring(1).toLowerCase(Locale.ROOT);
  }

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
