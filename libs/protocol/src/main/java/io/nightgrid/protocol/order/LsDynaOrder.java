package io.nightgrid.protocol.order;

import java.util.List;

/**
 * A Solver's {@code lsDyna} settings, field for field, with the defaults filled in. The Solver's
 * schema describes them. Times are as it spells them, such as "1m30s".
 */
public record LsDynaOrder(
    String switchFile,
    boolean switchFileHasJobId,
    String switchScript,
    String switchTimeout,
    String dumpSwitch,
    String stopSwitch,
    String statusSwitch,
    String firstCheckpointAfter,
    String settleTime,
    String dumpName,
    String runningRestartName,
    List<String> fullDumpNames,
    List<String> rankFileNames,
    String logName,
    long addRunningRestartCycles,
    int addRunningRestartFiles,
    boolean refuseNoDump,
    String resumeSuffix,
    List<String> omitOnResume,
    String defaultPfile,
    boolean lstcReduce,
    List<String> libraries,
    String finishedText,
    String normalText,
    String errorText,
    List<String> licenseDeniedText,
    String licenseRelease,
    String licenseHeldFor) {

  /** The schema's defaults, for an order that carries no settings. */
  public static final LsDynaOrder DEFAULTS =
      new LsDynaOrder(
          "d3kil",
          false,
          "bg_switch",
          "1m",
          "sw3.",
          "sw1.",
          "sw2.",
          "30s",
          "2s",
          "d3dump",
          "runrsf",
          List.of("d3full", "runfull"),
          List.of("binout", "scr"),
          "mes",
          0,
          2,
          true,
          "",
          List.of(),
          "pfile",
          true,
          List.of("libmppdyna*.so"),
          "termination time reached",
          "Normal termination",
          "Error termination",
          List.of(
              "License routines forcing premature",
              "License client cannot find",
              "License checkout failed",
              "Licensed number of users already reached"),
          "lstc_qkill",
          "2h");

  public LsDynaOrder {
    fullDumpNames = List.copyOf(fullDumpNames);
    rankFileNames = List.copyOf(rankFileNames);
    omitOnResume = List.copyOf(omitOnResume);
    libraries = List.copyOf(libraries);
    licenseDeniedText = List.copyOf(licenseDeniedText);
  }
}
