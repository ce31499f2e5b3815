package io.nightgrid.launcher;

/** The launcher's own lines in the pod's log, marked to stand out from the solver's. */
public final class Log {
  private Log() {}

  public static void say(String line) {
    System.out.println("nightgrid: " + line);
  }
}
