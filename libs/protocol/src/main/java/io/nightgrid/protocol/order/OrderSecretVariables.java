package io.nightgrid.protocol.order;

import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The secret values that a run order refers to but doesn't contain. A kubelet or an agent reads
 * them from Secrets, and gives them to the launcher as variables. No job chooses those variables'
 * whole names, so none can set one that controls the launcher, such as {@code LD_PRELOAD}.
 */
public final class OrderSecretVariables {
  private static final String PREFIX = "NIGHTGRID_SECRET_";

  /** The launcher's variable that holds the gang's private key. */
  public static final String GANG_KEY_VARIABLE = PREFIX + "GANG_KEY";

  /** The largest value that an agent passes on. All of them together must fit an environment. */
  public static final int MAX_VALUE_BYTES = 32_768;

  private OrderSecretVariables() {}

  /** Returns where each value is, by the name of the launcher's variable. */
  public static SortedMap<String, JobOrder.SecretKeyRef> of(RunOrder order) {
    JobOrder job = order.job();
    var sources = new TreeMap<String, JobOrder.SecretKeyRef>();
    if (order.gang().credential().privateKey() == null) {
      sources.put(GANG_KEY_VARIABLE, gangKey(job.uid(), job.attempt()));
    }
    JobOrder.S3 s3 = job.storage().s3();
    if (s3 != null) {
      JobOrder.S3.CREDENTIALS.forEach(
          name -> sources.put(name, new JobOrder.SecretKeyRef(s3.secretName(), name)));
    }
    job.secretEnv().forEach((name, source) -> sources.put(variableFor(name), source));
    String environment = job.command() == null ? null : job.command().environmentSecret();
    if (environment != null) {
      for (String key : SubmitterEnvironment.KEYS) {
        sources.put(environmentVariable(key), new JobOrder.SecretKeyRef(environment, key));
      }
    }
    return sources;
  }

  /** Returns where the operator keeps the private key of an attempt while it lasts. */
  public static JobOrder.SecretKeyRef gangKey(String jobUid, int attempt) {
    return new JobOrder.SecretKeyRef("nightgrid-gang-" + jobUid + "-" + attempt, "key");
  }

  /** Returns the launcher's variable that carries one of the job's {@code secretEnv}. */
  public static String variableFor(String jobVariable) {
    return PREFIX + "ENV_" + jobVariable;
  }

  /** Returns the launcher's variable that carries one key of a {@link SubmitterEnvironment}. */
  public static String environmentVariable(String key) {
    return PREFIX + "SUBMITTER_" + key.substring(key.indexOf('-') + 1);
  }

  /** Says whether a variable of the launcher is one of these. */
  public static boolean isSecret(String variable) {
    return variable.startsWith(PREFIX) || JobOrder.S3.CREDENTIALS.contains(variable);
  }
}
