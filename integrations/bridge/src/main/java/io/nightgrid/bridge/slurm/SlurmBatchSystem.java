package io.nightgrid.bridge.slurm;

import io.nightgrid.batch.process.ProgramResult;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.config.BridgeException;
import io.nightgrid.bridge.system.BatchCommands;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Slurm, through its commands. The bridge's user needs {@code AdminLevel=Operator}. */
public record SlurmBatchSystem(BatchCommands commands, BridgeConfig config) implements BatchSystem {
  /** Twice this still fits the range of a nice value. */
  private static final long TOP_OF_QUEUE_BOOST = 1_000_000_000;

  private static final Pattern TASKS = Pattern.compile("(\\d+)(?:\\(x(\\d+)\\))?");

  @Override
  public List<QueuedJob> jobs() {
    var listing = new SqueueListing();
    return listing.parse(commands.run(listing.command("--all")));
  }

  @Override
  public Optional<QueuedJob> job(String id) {
    var listing = new SqueueListing();
    return listing.parse(commands.run(listing.command("--jobs=" + id))).stream().findFirst();
  }

  @Override
  public String script(QueuedJob job) {
    // scontrol returns 0 even if it gets no script.
    String id = job.id().replaceFirst("[_+].*", "");
    ProgramResult result = commands.attempt(List.of("scontrol", "write", "batch_script", id, "-"));
    if (result.output().isEmpty() && !result.errors().contains("Invalid job id")) {
      throw new BridgeException(
          "scontrol gave no script of job %s: %s".formatted(id, result.errors()));
    }
    return result.output();
  }

  @Override
  public UnixIdentity identity(QueuedJob job) {
    long[] ids = queryTwoNumbers(job, "UserID: ,GroupID: ");
    return new UnixIdentity((int) ids[0], (int) ids[1]);
  }

  /** Slurm refuses the partition of a job that has started before it looks at the rest. */
  @Override
  public void moveToGateway(QueuedJob job) {
    var changes = new ArrayList<>(List.of("partition=" + config.gateway()));
    if (job.place().minNodes() > 1) {
      changes.add("numnodes=1-1");
      if (job.place().tasksPerNode() > 0) {
        changes.add("taskspernode=" + job.size().ranks());
      }
    }
    update(job, changes);
  }

  /** Without "Incomplete", this would revive a job that has just been cancelled. */
  @Override
  public void requeueHeld(QueuedJob job) {
    commands.run("scontrol", "requeuehold", "Incomplete", job.id());
  }

  @Override
  public void requeue(QueuedJob job) {
    commands.run("scontrol", "requeue", "Incomplete", job.id());
  }

  @Override
  public void handBack(QueuedJob job, QueuePlace home, boolean release, boolean top) {
    boolean wasRequeued = release || job.reason().equals("BeginTime");
    boolean onGateway = job.partition().equals(config.gateway());
    var changes = new ArrayList<String>();
    if (onGateway) {
      changes.add("partition=" + home.partition());
    }
    // A job that is at home may start at any moment, and a node count would then resize it.
    if (home.minNodes() > 1 && (onGateway || job.place().minNodes() != home.minNodes())) {
      changes.add("numnodes=%d-%d".formatted(home.minNodes(), home.maxNodes()));
      if (home.tasksPerNode() > 0) {
        changes.add("taskspernode=" + home.tasksPerNode());
        changes.add("mincpusnode=" + home.cpusPerNode());
      }
    }
    if (top) {
      changes.add("nice=" + (-TOP_OF_QUEUE_BOOST - Math.min(home.priority(), TOP_OF_QUEUE_BOOST)));
    }
    if (wasRequeued) {
      changes.add("starttime=now");
    }
    update(job, changes);
    if (release) {
      commands.run("scontrol", "release", job.id());
    }
    if (wasRequeued && !top) {
      restorePriority(job, home.priority());
    }
  }

  /** A requeue takes the priority that a job had gained by its age. */
  private void restorePriority(QueuedJob job, long earlier) {
    long[] now = queryTwoNumbers(job, "PriorityLong: ,Nice: ");
    if (now[0] > 0 && now[0] < earlier) {
      update(
          job, List.of("nice=" + Math.max(-2 * TOP_OF_QUEUE_BOOST, now[1] - (earlier - now[0]))));
    }
  }

  private long[] queryTwoNumbers(QueuedJob job, String format) {
    String answer =
        commands
            .run(SlurmQuery.of("squeue", "--noheader", "--jobs=" + job.id(), "--Format=" + format))
            .strip();
    if (!answer.matches("\\d+\\s+-?\\d+")) {
      throw new BridgeException("Job %s has left Slurm's queue.".formatted(job.id()));
    }
    return Stream.of(answer.split("\\s+", -1)).mapToLong(Long::parseLong).toArray();
  }

  @Override
  public void setComment(QueuedJob job, String comment) {
    update(job, List.of("comment=" + comment));
  }

  private void update(QueuedJob job, List<String> changes) {
    if (!changes.isEmpty()) {
      var command = new ArrayList<>(List.of("scontrol", "update", "job=" + job.id()));
      command.addAll(changes);
      commands.run(command);
    }
  }

  @Override
  public List<String> problems() {
    var problems = new ArrayList<String>();
    String user = System.getProperty("user.name");
    String level = commands.run("sacctmgr", "-nP", "show", "user", user, "format=AdminLevel");
    if (!level.strip().matches("Operator|Administrator")) {
      problems.add(
          "%s may not move others' jobs. Run: sacctmgr modify user %s set AdminLevel=Operator"
              .formatted(user, user));
    }
    if (!commands.run("scontrol", "show", "config").contains("priority/multifactor")) {
      problems.add(
          "Jobs can't be put at the top of the queue. Set PriorityType=priority/multifactor.");
    }
    List<String> states =
        commands
            .run(SlurmQuery.of("sinfo", "--noheader", "--all", "--format=%R %a %T"))
            .lines()
            .toList();
    for (String partition : config.partitions()) {
      if (states.stream().noneMatch(line -> line.startsWith(partition + " "))) {
        problems.add(
            "Slurm has no partition %s. Correct partitions in the config.".formatted(partition));
      }
    }
    // These marks follow the state of a node that saves power, ends a job or has one planned.
    String usable =
        Pattern.quote(config.gateway()) + " up (idle|mixed|allocated|completing|planned)[-+~#%!]?";
    if (states.stream().noneMatch(line -> line.matches(usable))) {
      problems.add(
          "Partition %s is missing, or has no node that is up. See: sinfo --all"
              .formatted(config.gateway()));
    }
    return problems;
  }

  @Override
  public Optional<JobAllocation> allocation(Map<String, String> environment) {
    String id = environment.get("SLURM_JOB_ID");
    if (id == null) {
      return Optional.empty();
    }
    var tasks = new ArrayList<Integer>();
    Matcher counts = TASKS.matcher(environment.getOrDefault("SLURM_TASKS_PER_NODE", "1"));
    while (counts.find()) {
      int nodes = Integer.parseInt(Objects.requireNonNullElse(counts.group(2), "1"));
      tasks.addAll(Collections.nCopies(nodes, Integer.valueOf(counts.group(1))));
    }
    String restarts = environment.getOrDefault("SLURM_RESTART_COUNT", "0");
    return Optional.of(
        new JobAllocation(
            id,
            environment.getOrDefault("SLURM_CLUSTER_NAME", "slurm") + "-" + id,
            environment.getOrDefault("SLURM_JOB_PARTITION", ""),
            restarts + "/" + environment.getOrDefault("SLURM_TASK_PID", ""),
            !restarts.equals("0"),
            tasks.stream().reduce(0, Integer::sum),
            () -> hosts(environment.getOrDefault("SLURM_JOB_NODELIST", ""), tasks)));
  }

  private List<JobAllocation.Host> hosts(String nodeList, List<Integer> tasks) {
    var addresses = new HashMap<String, String>();
    commands
        .run(
            SlurmQuery.of(
                "sinfo", "--noheader", "--all", "--Node", "--nodes=" + nodeList, "--format=%N %o"))
        .lines()
        .map(line -> line.split(" ", 2))
        .forEach(words -> addresses.put(words[0], words[1]));
    var hosts = new ArrayList<JobAllocation.Host>();
    for (String name : commands.run("scontrol", "show", "hostnames", nodeList).lines().toList()) {
      int ranks = tasks.get(hosts.size());
      String srun =
          "srun --nodes=1 --ntasks=1 --ntasks-per-node=1 --overlap --mpi=none --cpu-bind=none"
              + " --export=ALL --cpus-per-task=%d --nodelist=%s".formatted(ranks, name);
      hosts.add(
          new JobAllocation.Host(
              name, addresses.getOrDefault(name, name), ranks, List.of(srun.split(" ", -1))));
    }
    return hosts;
  }
}
