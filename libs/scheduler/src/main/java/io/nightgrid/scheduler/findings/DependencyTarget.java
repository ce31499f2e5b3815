package io.nightgrid.scheduler.findings;

/** A job or a sweep, by name. */
record DependencyTarget(String namespace, boolean sweep, String name) {
  static DependencyTarget of(KnownJob job) {
    return new DependencyTarget(job.id().namespace(), false, job.id().name());
  }

  String describe() {
    return (sweep ? "sweep " : "job ") + name;
  }
}
