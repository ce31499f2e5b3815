package io.nightgrid.api.names;

/** The names under which Nightgrid's resources are served, and the annotations beside them. */
public final class ApiNames {
  public static final String GROUP = "nightgrid.io";
  public static final String V1ALPHA1 = "v1alpha1";

  /** {@code kubectl get nightgrid} lists every kind. */
  public static final String CATEGORY = "nightgrid";

  /** Job label that repeats {@code spec.sweep.name}, so that a selector finds a sweep's jobs. */
  public static final String SWEEP = "nightgrid.io/sweep";

  /** Job label naming the virtual organisation of a grid job. */
  public static final String VO = "nightgrid.io/vo";

  /** Job annotation by which the operator notes the end that its webhook has been told of. */
  public static final String ANNOUNCED = "nightgrid.io/announced";

  private ApiNames() {}
}
