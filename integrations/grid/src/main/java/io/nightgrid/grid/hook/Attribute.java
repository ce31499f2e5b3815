package io.nightgrid.grid.hook;

import java.util.Arrays;
import java.util.Optional;

/** The variables that the hook knows. The hook's script lists the same names. */
enum Attribute {
  MEMORY("GlueHostMainMemoryRAMSize", Form.NUMBER),
  SWAP("GlueHostMainMemoryVirtualSize", Form.NUMBER),
  DISK("GlueHostLocalFileSystemAvailableSpace", Form.NUMBER),
  SI00("GlueHostBenchmarkSI00", Form.NUMBER),
  CLOCK("GlueHostProcessorClockSpeed", Form.NUMBER),
  CPU_TIME("GlueCEPolicyMaxCPUTime", Form.NUMBER),
  WALL_TIME("GlueCEPolicyMaxWallClockTime", Form.NUMBER),
  OS("GlueHostOperatingSystemName", Form.WORDS),
  ARCHITECTURE("GlueHostArchitecturePlatformType", Form.WORD),
  SOFTWARE("GlueHostApplicationSoftwareRunTimeEnvironment", Form.WORD),
  JOB_NAME("JobName", Form.WORDS),
  VO("VirtualOrganisation", Form.WORD);

  final String variable;
  final Form form;

  Attribute(String variable, Form form) {
    this.variable = variable;
    this.form = form;
  }

  /** Names in a ClassAd match in any letter case, and BLAH keeps the user's. */
  static Optional<Attribute> named(String name) {
    return Arrays.stream(values()).filter(each -> each.variable.equalsIgnoreCase(name)).findFirst();
  }

  /** The only values that are let through. None can end a directive or mean anything to a shell. */
  enum Form {
    NUMBER("\\d{1,9}", "a whole number of up to 9 digits"),
    WORD("\\w[\\w.+-]{0,127}", "up to 128 letters, digits and _ . + -"),
    WORDS("\\w[\\w .+-]{0,127}", "up to 128 letters, digits, blanks and _ . + -");

    final String pattern;
    final String meaning;

    Form(String pattern, String meaning) {
      this.pattern = pattern;
      this.meaning = meaning;
    }
  }
}
