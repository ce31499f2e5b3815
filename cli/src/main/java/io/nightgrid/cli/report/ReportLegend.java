package io.nightgrid.cli.report;

import java.util.Locale;

/** Says a desktop's state or an attempt's ending in plain words. */
final class ReportLegend {
  private ReportLegend() {}

  static String of(String word) {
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
      case "Resting" -> "Had just thrown a job out";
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
}
