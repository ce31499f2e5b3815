package io.nightgrid.cli.prune;

/**
 * What is known of the job that a store belongs to.
 *
 * @param job its name, or the store's uid if nothing gives the name
 * @param phase its phase, or why the cluster shows none
 * @param user the id that it runs as; -1 if that is not known
 * @param exists whether its DynaJob does, so that its logs and manifests are still of use
 */
record ClassifiedStore(String job, String phase, Use use, long user, boolean exists) {
  ClassifiedStore with(Use other) {
    return new ClassifiedStore(job, phase, other, user, exists);
  }

  /** What the store's checkpoints are still good for. */
  enum Use {
    SUCCEEDED(""),
    UNFINISHED("the only copy of its work; add --unfinished to free it"),
    LIVE("the job has not ended"),
    RESTART("another job is to start from its dump"),
    OTHER_NAMESPACE("choose its namespace with -n"),
    OTHER_CLUSTER("choose its cluster with --context"),
    UNKNOWN("its job may be alive elsewhere; if not, delete the store yourself");

    private final String whyKept;

    Use(String whyKept) {
      this.whyKept = whyKept;
    }

    String whyKept() {
      return whyKept;
    }
  }
}
