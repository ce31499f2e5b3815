package io.nightgrid.cli.queues;

import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.inventory.SiteInventory;
import io.nightgrid.cli.inventory.UnfinishedJob;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.terminal.TerminalWriter;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The queues that the grid may use, as the attributes of one computing element in Glue 1.3.
 *
 * @param queue for all jobs in those queues, local ones too
 * @param vos for each VO that has jobs or is in the site's config
 */
record GlueComputingElement(Map<String, Object> queue, Map<String, Map<String, Object>> vos) {
  /** The values by which information providers say "no limit" and "unknown". */
  private static final long NO_LIMIT = 999_999_999;

  private static final long UNKNOWN_WAIT = 2_146_660_842;

  /** What needs no escaping in a distinguished name. */
  private static final Pattern PLAIN = Pattern.compile("[\\w.:/-]+");

  static void show(SiteInventory inventory, String element, OutputOption output) {
    if (!PLAIN.matcher(element).matches()) {
      throw CommandException.usage(
          "--ce is \"%s\". Use only letters, digits and . : / - _".formatted(element));
    }
    try {
      GlueComputingElement glue =
          read(inventory, GridSiteConfig.fromEnvironment(System.getenv()), Instant.now());
      output.print(glue, terminal -> glue.print(element, terminal));
    } catch (BatchScriptException e) {
      throw CommandException.refused(e);
    }
  }

  static GlueComputingElement read(SiteInventory inventory, GridSiteConfig site, Instant now) {
    List<QueueRules> all = inventory.queues();
    List<UnfinishedJob> everyJob = inventory.jobs();
    List<UnfinishedJob> jobs =
        everyJob.stream().filter(job -> site.allowsQueue(job.queue(all))).toList();
    List<QueueRules> open =
        all.stream().filter(each -> site.allowsQueue(each.name()) && !each.isClosed(now)).toList();
    FreeCoreEstimate capacity = FreeCoreEstimate.read(inventory, everyJob);
    int free = (int) Math.min(capacity.freeCores(), freeJobSlots(open, all, jobs));
    long minWait = open.isEmpty() ? UNKNOWN_WAIT : free > 0 ? 0 : untilFree(capacity, jobs, now);

    Map<String, Object> queue = state(jobs, jobs, free, minWait, now);
    queue.put("GlueCEStateStatus", open.isEmpty() ? "Closed" : "Production");
    long cpuMinutes = minutes(open, QueueRules::maxCpuTime, site.cpuTimeFactor());
    queue.put("GlueCEPolicyMaxCPUTime", cpuMinutes);
    queue.put("GlueCEPolicyMaxWallClockTime", minutes(open, QueueRules::maxRunTime, 1));

    var names = new TreeSet<>(site.vos().keySet());
    jobs.forEach(job -> names.add(job.vo().toLowerCase(Locale.ROOT)));
    names.removeIf(name -> !PLAIN.matcher(name).matches());
    var vos = new TreeMap<String, Map<String, Object>>();
    for (String vo : names) {
      List<UnfinishedJob> own = jobs.stream().filter(job -> job.vo().equalsIgnoreCase(vo)).toList();
      vos.put(vo, state(own, jobs, free, minWait, now));
    }
    return new GlueComputingElement(queue, vos);
  }

  void print(String element, TerminalWriter out) {
    String name = "GlueCEUniqueID=" + element + ",mds-vo-name=resource,o=grid";
    out.line("dn: " + name);
    queue.forEach((attribute, value) -> out.line(attribute + ": " + value));
    for (var vo : vos.entrySet()) {
      out.line("");
      out.line("dn: GlueVOViewLocalID=" + vo.getKey() + "," + name);
      out.line("GlueVOViewLocalID: " + vo.getKey());
      vo.getValue().forEach((attribute, value) -> out.line(attribute + ": " + value));
    }
  }

  /** The estimate is how long jobs are in fact waiting: one's own, or else anybody's. */
  private static Map<String, Object> state(
      List<UnfinishedJob> own, List<UnfinishedJob> all, int free, long minWait, Instant now) {
    long running = own.stream().filter(UnfinishedJob::running).count();
    long waiting = own.stream().filter(UnfinishedJob::waiting).count();
    long[] waits =
        (own.stream().anyMatch(UnfinishedJob::waitsForCapacity) || free > 0 ? own : all)
            .stream()
                .filter(UnfinishedJob::waitsForCapacity)
                .mapToLong(job -> seconds(job.waitingSince(), now))
                .sorted()
                .toArray();
    long median = waits.length == 0 ? 0 : waits[waits.length / 2];
    long longest = waits.length == 0 ? 0 : waits[waits.length - 1];

    var state = new LinkedHashMap<String, Object>();
    state.put("GlueCEStateRunningJobs", running);
    state.put("GlueCEStateWaitingJobs", waiting);
    state.put("GlueCEStateTotalJobs", (long) own.size());
    state.put("GlueCEStateFreeJobSlots", (long) free);
    state.put("GlueCEStateEstimatedResponseTime", Math.max(minWait, median));
    state.put("GlueCEStateWorstResponseTime", Math.max(minWait, longest));
    return state;
  }

  /** If no job is expected to end, the estimate comes from the waiting jobs alone. */
  private static long untilFree(FreeCoreEstimate capacity, List<UnfinishedJob> jobs, Instant now) {
    long otherwise = jobs.stream().anyMatch(UnfinishedJob::waitsForCapacity) ? 0 : UNKNOWN_WAIT;
    return capacity.moreAt().map(at -> seconds(now, at)).orElse(otherwise);
  }

  /** Returns how many more jobs the queues' own limits let run. */
  private static long freeJobSlots(
      List<QueueRules> open, List<QueueRules> all, List<UnfinishedJob> jobs) {
    long slots = 0;
    for (QueueRules queue : open) {
      long running =
          jobs.stream().filter(job -> job.running() && job.queue(all).equals(queue.name())).count();
      Integer max = queue.maxRunningJobs();
      slots += max == null ? Integer.MAX_VALUE : Math.max(0, max - running);
    }
    return slots;
  }

  private static long minutes(
      List<QueueRules> queues, Function<QueueRules, @Nullable Duration> limit, double factor) {
    long longest = 0;
    for (QueueRules queue : queues) {
      Duration time = limit.apply(queue);
      long minutes = time == null ? NO_LIMIT : (long) ((double) time.toSeconds() / 60 / factor);
      longest = Math.max(longest, minutes);
    }
    return longest;
  }

  private static long seconds(Instant from, Instant to) {
    return Math.max(0, Duration.between(from, to).toSeconds());
  }
}
