package io.nightgrid.grid.blah;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.lsf.BsubDirectiveParser;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.grid.hook.GlueRequirementTranslator;
import io.nightgrid.scheduler.model.job.QueueChoice;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a submitted job needs into #BSUB directives. The sources are BLAH's flags, the job's
 * Glue requirements, and the extra text of {@code -a}.
 */
final class BlahResourceTranslator {
  private final BlahSubmitFlags flags;
  private final GlueRequirementTranslator glue;
  private final GridSiteConfig site;
  private final Consumer<String> warn;
  private final List<BatchDirective> directives = new ArrayList<>();

  BlahResourceTranslator(
      BlahSubmitFlags flags, GlueRequirementTranslator glue, Consumer<String> warn) {
    this.flags = flags;
    this.glue = glue;
    this.site = glue.site();
    this.warn = warn;
  }

  List<BatchDirective> directives(List<QueueRules> queues, DirectiveReport report) {
    if (flags.count('g').or(() -> flags.count('P')).isPresent()) {
      throw new BatchScriptException(
          "The job asks for accelerators, and Nightgrid has none. Use another site.");
    }
    int slots = (int) Math.min(requestSlots(), JobQuantities.MAX_RANKS);
    flags.get('A').ifPresent(project -> add('A', "-P", project));
    flags.count('m').ifPresent(size -> add('m', "-R", "rusage[mem=%dMB/job]".formatted(size)));
    Optional<Duration> limit =
        flags.count('t').map(seconds -> Duration.ofMinutes((seconds + 59) / 60));
    limit.ifPresent(time -> add('t', "-W", time.toMinutes()));
    directives.addAll(glue.directives(warn));

    List<BatchDirective> extra = extraDirectives(report);
    extra.stream().filter(directive -> !isQueue(directive)).forEach(directives::add);
    Optional<Duration> runTime =
        Stream.concat(limit.stream(), glue.wallTime().stream()).max(Duration::compareTo);
    Duration cpuTime =
        QueueChoice.cpuTime(glue.cpuTime().orElse(null), runTime.orElse(null), slots);
    Optional<QueueRules> queue = chooseQueue(queues, extra, cpuTime, runTime.orElse(null));
    queue.ifPresent(chosen -> add('q', "-q", chosen.name()));
    glue.cpuTime()
        .map(time -> capAt(time, queue.map(QueueRules::maxCpuTime)))
        .ifPresent(time -> add('C', "-c", time.toMinutes()));
    // A job with no checkpoints gets a desktop only if it is known to end in time.
    Optional<Duration> longest = queue.map(QueueRules::maxRunTime);
    runTime
        .map(time -> capAt(time, longest))
        .or(() -> longest)
        .ifPresent(time -> add('C', "-We", Math.max(1, time.toMinutes())));
    return directives;
  }

  /** A job that asks for more than any queue gives runs in the largest queue, up to its limit. */
  private static Duration capAt(Duration time, Optional<Duration> limit) {
    return limit.filter(most -> most.toMinutes() > 0 && most.compareTo(time) < 0).orElse(time);
  }

  /**
   * As in LSF, a queue in {@code -a} beats the one chosen from the Glue requirements, which beats
   * BLAH's own.
   */
  private Optional<QueueRules> chooseQueue(
      List<QueueRules> queues,
      List<BatchDirective> extra,
      @Nullable Duration cpuTime,
      @Nullable Duration runTime) {
    Optional<String> named =
        extra.stream()
            .filter(BlahResourceTranslator::isQueue)
            .map(BatchDirective::value)
            .reduce((earlier, later) -> later)
            .or(() -> glue.statesTime() ? Optional.empty() : flags.get('q'));
    if (queues.isEmpty() && site.queues().isEmpty()) {
      String ignored = " is ignored: there is no JobQueue.";
      named.ifPresent(name -> warn.accept("The queue " + UntrustedText.quote(name) + ignored));
      return Optional.empty();
    }
    if (named.isEmpty()) {
      return Optional.of(glue.chooseQueue(candidates(queues), cpuTime, runTime));
    }
    Optional<QueueRules> found =
        QueueChoice.named(queues, named.get()).filter(queue -> site.allowsQueue(queue.name()));
    if (found.isEmpty()) {
      var allowed = queues.stream().map(QueueRules::name).filter(site::allowsQueue).toList();
      throw new BatchScriptException(
          "Grid jobs have no queue %s here. Use one of: %s."
              .formatted(UntrustedText.quote(named.get()), String.join(", ", allowed)));
    }
    return found;
  }

  /** As in LSF, a closed queue is passed over. If all are closed, the job waits in one. */
  private List<QueueRules> candidates(List<QueueRules> queues) {
    Instant now = Instant.now();
    List<QueueRules> open =
        queues.stream()
            .filter(queue -> site.allowsQueue(queue.name()) && !queue.isClosed(now))
            .toList();
    return open.isEmpty() ? queues : open;
  }

  /** Asks for the slots, and returns their number. */
  private long requestSlots() {
    Optional<Long> hosts = flags.count('h');
    boolean whole = flags.isYes('z', false);
    Optional<Long> perHost = whole ? flags.count('N').or(() -> flags.count('S')) : flags.count('S');
    Optional<Long> byHosts = perHost.map(each -> each * hosts.orElse(1L));
    long slots =
        (whole ? byHosts.or(() -> flags.count('n')) : flags.count('n').or(() -> byHosts))
            .or(() -> hosts)
            .orElse(1L);
    add('n', "-n", slots);
    // The command runs on its first host, so the slots stay together unless the job says otherwise.
    long count = hosts.orElse(1L);
    if (slots > 1) {
      add('S', "-R", "span[ptile=%d]".formatted(perHost.orElse((slots + count - 1) / count)));
    }
    if (whole) {
      add('z', "-x", "");
    }
    return slots;
  }

  /** The stock scripts print this text with {@code echo -e}, and put #BSUB before it. */
  private List<BatchDirective> extraDirectives(DirectiveReport report) {
    String text = flags.get('a').orElse("").replace("\\n", "\n");
    String lines = text.replaceAll("(?m)^\\h*+(?=[^#\\n])", "#BSUB ");
    return BsubDirectiveParser.parse(
        new ScriptText("-a", lines.getBytes(StandardCharsets.UTF_8)), report);
  }

  private static boolean isQueue(BatchDirective directive) {
    return directive.option().equals("-q");
  }

  private void add(char flag, String option, Object value) {
    directives.add(new BatchDirective("BLAH's -" + flag, option, value.toString()));
  }
}
