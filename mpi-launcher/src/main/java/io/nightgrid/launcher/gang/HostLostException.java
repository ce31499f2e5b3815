package io.nightgrid.launcher.gang;

/** The gang is not whole: a host has gone, or never came. The message names it. */
public final class HostLostException extends Exception {
  HostLostException(String message) {
    super(message);
  }
}
