package io.nightgrid.api.v1alpha1;

/**
 * Patterns for values that are held as text. Each admits only what the operator can parse, or else
 * reports in a condition, so that one resource can never stop the reading of its kind.
 */
final class SchemaPatterns {
  /** Hours, minutes and seconds, such as 20m or 1h30m. */
  static final String DURATION = "^([0-9]{1,5}h)?([0-9]{1,6}m)?([0-9]{1,7}s)?$";

  static final String BYTES = "^[0-9]{1,6}(\\.[0-9]{1,3})?([KMGT]i|[kMGT])?$";
  static final String CPU = "^([0-9]{1,4}(\\.[0-9]{1,3})?|[0-9]{1,7}m)$";
  static final String DATE = "^[0-9]{4}-[0-9]{2}-[0-9]{2}$";

  private static final String TIME = "([01]?[0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?|24:00";
  static final String TIME_OF_DAY = "^(" + TIME + ")$";
  static final String TIME_OR_DATE_TIME =
      "^(" + TIME + "|[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?)$";

  private static final String DAY =
      " *((Mon|Fri|Sun)(day)?|Tue(s|sday)?|Wed(nesday)?|Thu(r|rs|rsday)?|Sat(urday)?) *";

  /** A day or a range of days, such as Fri-Mon. */
  static final String DAYS = "^(?i)" + DAY + "([-–]" + DAY + ")?$";

  /** A date and time with its offset, such as 2027-01-09T06:00:00-05:00. */
  static final String INSTANT =
      "^[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,9})?"
          + "(Z|[-+](0[0-9]|1[0-4]):[0-5][0-9])$";

  static final String SIGNAL = "^(HUP|INT|QUIT|TERM|USR1|USR2|URG|XCPU)$";
  static final String LABEL_VALUE = "^[A-Za-z0-9]([-._A-Za-z0-9]*[A-Za-z0-9])?$";
  static final String OBJECT_NAME = "^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$";
  static final String ABSOLUTE_PATH = "^/[^\\x00-\\x1f]*$";

  private SchemaPatterns() {}
}
