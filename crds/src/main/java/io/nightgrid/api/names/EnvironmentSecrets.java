package io.nightgrid.api.names;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/**
 * The Secrets that hold submitters' environments. An engineer may read no Secret, so the name says
 * whose it is, and the chart's admission policies let only that person write it or name it in a
 * job.
 */
public final class EnvironmentSecrets {
  public static final String TYPE = "nightgrid.io/environment";

  /** The most jobs that share one Secret. Each is an owner, so that it goes with the last. */
  public static final int MAX_OWNERS = 250;

  private EnvironmentSecrets() {}

  /** Returns how the names of a person's Secrets begin, given their Kubernetes user name. */
  public static String namePrefix(String userName) {
    return "nightgrid-env-" + HexFormat.of().formatHex(userName.getBytes(UTF_8)) + "-";
  }
}
