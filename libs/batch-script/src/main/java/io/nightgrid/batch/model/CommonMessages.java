package io.nightgrid.batch.model;

/** What both readers say about the options that their batch systems have in common. */
public final class CommonMessages {
  public static final String NO_MAIL = "Nightgrid sends no mail.";
  public static final String NO_PRIORITY = "Queues and fair share give the order.";
  public static final String NO_LICENSES = "Licences are counted by the job's Solver.";
  public static final String NO_EFFECT = "Nightgrid has nothing like it.";
  public static final String NO_DEADLINE = "Nightgrid doesn't end a job at a time of day.";
  public static final String PICKS_HOSTS = "Nightgrid picks the hosts and their cores.";
  public static final String USE_WAIT = "To wait for the job, use submit --wait.";
  public static final String NOT_EXCLUSIVE =
      "The job gets the cores that it asks for, and not whole hosts.";

  public static final String WAITS_FOR_WHOLE_ARRAY =
      "Each element waits for that whole array, and not for one element.";
  public static final String NO_GPUS =
      "Nightgrid has no GPUs or other accelerators to give. Remove this if the job can do without.";
  public static final String NO_NAMED_HOSTS =
      "Nightgrid picks the hosts. Remove this if any host will do.";
  public static final String NO_CONTAINERS =
      "Nightgrid starts no container. Start it in the script, or remove this.";
  public static final String NO_STAGING =
      "Nightgrid doesn't stage data. Copy the files in the script, and remove this.";
  public static final String CANNOT_HONOR = "Nightgrid can't honour this option. Remove it.";

  private CommonMessages() {}
}
