package io.nightgrid.grid.hook;

import java.util.Arrays;
import java.util.Optional;

/** The variables that the hook knows. The hook's script lists the same names. */
enum GlueAttribute {
  MEMORY("GlueHostMainMemoryRAMSize", ValueFormat.NUMBER),
  SWAP("GlueHostMainMemoryVirtualSize", ValueFormat.NUMBER),
  DISK("GlueHostLocalFileSystemAvailableSpace", ValueFormat.NUMBER),
  SI00("GlueHostBenchmarkSI00", ValueFormat.NUMBER),
  CLOCK("GlueHostProcessorClockSpeed", ValueFormat.NUMBER),
  CPU_TIME("GlueCEPolicyMaxCPUTime", ValueFormat.NUMBER),
  WALL_TIME("GlueCEPolicyMaxWallClockTime", ValueFormat.NUMBER),
  OS("GlueHostOperatingSystemName", ValueFormat.WORDS),
  ARCHITECTURE("GlueHostArchitecturePlatformType", ValueFormat.WORD),
  SOFTWARE("GlueHostApplicationSoftwareRunTimeEnvironment", ValueFormat.WORD),
  JOB_NAME("JobName", ValueFormat.WORDS),
  VO("VirtualOrganisation", ValueFormat.WORD);

  final String variable;
  final ValueFormat format;

  GlueAttribute(String variable, ValueFormat format) {
    this.variable = variable;
    this.format = format;
  }

  /** Names in a ClassAd match in any letter case, and BLAH keeps the user's. */
  static Optional<GlueAttribute> named(String name) {
    return Arrays.stream(values()).filter(each -> each.variable.equalsIgnoreCase(name)).findFirst();
  }

  /** The only values that are let through. None can end a directive or mean anything to a shell. */
  enum ValueFormat {
    NUMBER("\\d{1,9}", "a whole number of up to 9 digits"),
    WORD("\\w[\\w.+-]{0,127}", "up to 128 letters, digits and _ . + -"),
    WORDS("\\w[\\w .+-]{0,127}", "up to 128 letters, digits, blanks and _ . + -");

    final String pattern;
    final String description;

    ValueFormat(String pattern, String description) {
      this.pattern = pattern;
      this.description = description;
    }
  }
}
