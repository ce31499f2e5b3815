package io.nightgrid.bridge.lsf;

import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.system.BatchCommands;
import io.nightgrid.bridge.system.BatchSystem;
import io.nightgrid.bridge.system.JobAllocation;
import io.nightgrid.bridge.system.QueuePlace;
import io.nightgrid.bridge.system.QueuedJob;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * LSF, through its commands. The bridge's user must be an LSF administrator. This follows IBM's
 * reference, and has not been run against LSF.
 */
public record LsfBatchSystem(BatchCommands commands, BridgeConfig config, Clock clock)
    implements BatchSystem {

  @Override
  public List<QueuedJob> jobs() {
    return list(BjobsListing.COMMAND);
  }

  @Override
  public Optional<QueuedJob> job(String id) {
    var command = new ArrayList<>(BjobsListing.COMMAND);
    command.add(id);
    return list(command).stream().findFirst();
  }

  private List<QueuedJob> list(List<String> bjobs) {
    return new BjobsListing(ZonedDateTime.now(clock)).parse(commands.run(bjobs));
  }

  /** LSF wraps the user's lines in some of its own, which set a trap among other things. */
  @Override
  public String script(QueuedJob job) {
    return commands
        .run("bjobs", "-script", job.id())
        .replaceFirst("(?s)\\A.*?# LSBATCH: User input\n", "")
        .replaceFirst("(?s)\nExitStat=\\$\\?\n.*", "\n");
  }

  @Override
  public UnixIdentity identity(QueuedJob job) {
    return new UnixIdentity(
        Integer.parseInt(commands.run("id", "-u", "--", job.user()).strip()),
        Integer.parseInt(commands.run("id", "-g", "--", job.user()).strip()));
  }

  /** LSF refuses a job that has started, because the gateway's queue can't use its hosts. */
  @Override
  public void moveToGateway(QueuedJob job) {
    commands.run("bswitch", config.gateway(), job.id());
  }

  @Override
  public void requeueHeld(QueuedJob job) {
    commands.run("brequeue", "-H", job.id());
  }

  @Override
  public void requeue(QueuedJob job) {
    commands.run("brequeue", job.id());
  }

  /** A switched job goes last, and LSF can't name its old place. It was borrowed from the front. */
  @Override
  public void handBack(QueuedJob job, QueuePlace home, boolean release, boolean top) {
    boolean onGateway = job.partition().equals(config.gateway());
    if (onGateway) {
      commands.run("bswitch", home.partition(), job.id());
    }
    if (onGateway || release || top) {
      commands.run("btop", job.id());
    }
    // bresume fails for a job that an earlier call has resumed.
    if (release && job.eligibleAt() == null) {
      commands.run("bresume", job.id());
    }
  }

  @Override
  public void setComment(QueuedJob job, String comment) {
    commands.run(
        comment.isEmpty()
            ? List.of("bmod", "-Jdn", job.id())
            : List.of("bmod", "-Jd", comment, job.id()));
  }

  @Override
  public List<String> problems() {
    List<String> queues =
        commands
            .run("bqueues", "-noheader", "-o", "queue_name status")
            .lines()
            .map(String::strip)
            .toList();
    return Stream.concat(Stream.of(config.gateway()), config.partitions().stream())
        .filter(
            name ->
                queues.stream()
                    .noneMatch(line -> line.matches(Pattern.quote(name) + " +Open:Active")))
        .map("Queue %s is missing, closed or inactive. See: bqueues"::formatted)
        .toList();
  }

  @Override
  public Optional<JobAllocation> allocation(Map<String, String> environment) {
    String id = environment.get("LSB_JOBID");
    if (id == null) {
      return Optional.empty();
    }
    String[] words =
        environment.getOrDefault("LSB_MCPU_HOSTS", "localhost 1").strip().split(" +", -1);
    var hosts = new ArrayList<JobAllocation.Host>();
    for (int at = 0; at + 1 < words.length; at += 2) {
      String name = words[at];
      hosts.add(
          new JobAllocation.Host(
              name, name, Integer.parseInt(words[at + 1]), List.of("blaunch", name)));
    }
    // Job ids come round again, and the job file's name holds the time of submission too.
    String key = environment.getOrDefault("LSB_JOBFILENAME", id).replaceFirst(".*/", "");
    return Optional.of(
        new JobAllocation(
            id,
            "lsf-" + key,
            environment.getOrDefault("LSB_QUEUE", ""),
            words[0] + "/" + environment.getOrDefault("LS_JOBPID", ""),
            true,
            hosts.stream().mapToInt(JobAllocation.Host::ranks).sum(),
            () -> hosts));
  }
}
