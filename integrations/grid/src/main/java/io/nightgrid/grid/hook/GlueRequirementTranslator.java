package io.nightgrid.grid.hook;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.batch.site.SizeUnit;
import io.nightgrid.scheduler.model.job.QueueChoice;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns a grid job's requirements into directives. */
public record GlueRequirementTranslator(
    GlueRequirements requirements, GridSiteConfig site, Target target) {
  private static final String LOCATION = "the job's requirements";

  /** Returns a directive as a line of a script. */
  public static String formatDirective(BatchDirective directive) {
    String value = directive.value();
    return "#BSUB %s %s"
        .formatted(directive.option(), value.matches("[\\w.+-]+") ? value : '"' + value + '"');
  }

  /** Returns every directive but the queue's. */
  public List<BatchDirective> directives(Consumer<String> warn) {
    requirements.warnings().forEach(warn);
    var directives = new ArrayList<BatchDirective>();
    String select = String.join("&&", conditions(warn));
    if (!select.isEmpty()) {
      directives.add(new BatchDirective(LOCATION, "-R", "select[" + select + "]"));
    }
    Optional<String> jobName = requirements.lastValue(GlueAttribute.JOB_NAME);
    jobName.ifPresent(name -> directives.add(new BatchDirective(LOCATION, "-J", name)));
    Optional<String> vo = requirements.vo();
    vo.ifPresent(name -> directives.add(new BatchDirective(LOCATION, "-G", group(name))));
    return directives;
  }

  /** Returns the CPU time asked for, in the queues' normalized minutes. */
  public Optional<Duration> cpuTime() {
    return requirements
        .amount(GlueAttribute.CPU_TIME)
        .map(BigDecimal::valueOf)
        .map(minutes -> minutes.multiply(BigDecimal.valueOf(site.cpuTimeFactor())))
        .map(minutes -> Duration.ofMinutes(minutes.setScale(0, RoundingMode.CEILING).longValue()));
  }

  public Optional<Duration> wallTime() {
    return requirements.amount(GlueAttribute.WALL_TIME).map(Duration::ofMinutes);
  }

  public boolean statesTime() {
    return cpuTime().isPresent() || wallTime().isPresent();
  }

  /** Returns the queue's directive. A job that states no time keeps BLAH's queue. */
  public Optional<BatchDirective> queue(Supplier<List<QueueRules>> open) {
    if (!statesTime()) {
      return Optional.empty();
    }
    QueueRules chosen = chooseQueue(open.get(), cpuTime().orElse(null), wallTime().orElse(null));
    return Optional.of(new BatchDirective(LOCATION, "-q", chosen.name()));
  }

  /** Applies the planner's rule to those of the open queues that the site allows. */
  public QueueRules chooseQueue(
      List<QueueRules> open, @Nullable Duration cpuTime, @Nullable Duration runTime) {
    List<QueueRules> allowed =
        open.stream().filter(queue -> site.allowsQueue(queue.name())).toList();
    String none =
        "No queue is open to grid jobs. Open one, or correct queues in the site's config.";
    return QueueChoice.fitting(allowed, cpuTime, runTime)
        .orElseThrow(() -> new BatchScriptException(none));
  }

  private List<String> conditions(Consumer<String> warn) {
    var conditions = new LinkedHashSet<String>();

    size("mem", GlueAttribute.MEMORY, site.units().memory()).ifPresent(conditions::add);
    Optional<String> os = requirements.lastValue(GlueAttribute.OS);
    os.ifPresent(name -> conditions.add("type==" + quoted(siteName(site.os(), name))));
    size("swp", GlueAttribute.SWAP, site.units().memory()).ifPresent(conditions::add);
    size("tmp", GlueAttribute.DISK, site.units().tmp()).ifPresent(conditions::add);
    cpuFactor(warn).ifPresent(least -> conditions.add("cpuf>=" + least.toPlainString()));
    Optional<String> platform = requirements.lastValue(GlueAttribute.ARCHITECTURE);
    platform.ifPresent(name -> conditions.add(resource(siteName(site.architectures(), name))));
    requirements
        .allValues(GlueAttribute.SOFTWARE)
        .forEach(tag -> conditions.add(resource(siteName(site.software(), tag))));
    return List.copyOf(conditions);
  }

  private Optional<String> size(String resource, GlueAttribute megabytes, SizeUnit unit) {
    return requirements
        .amount(megabytes)
        .map(size -> resource + ">=" + unit.roundUp((double) (size * SizeUnit.MB.bytes())));
  }

  private Optional<BigDecimal> cpuFactor(Consumer<String> warn) {
    double least =
        (double) requirements.amount(GlueAttribute.SI00).orElse(0L) / site.si00PerCpuFactor();
    long clock = requirements.amount(GlueAttribute.CLOCK).orElse(0L);
    Double perFactor = site.mhzPerCpuFactor();
    if (perFactor != null) {
      least = Math.max(least, (double) clock / perFactor);
    } else if (clock > 0) {
      warn.accept(
          GlueAttribute.CLOCK.variable + " is ignored. Set mhzPerCpuFactor in the site's config.");
    }
    return Optional.of(BigDecimal.valueOf(least).setScale(3, RoundingMode.HALF_UP))
        .filter(factor -> factor.signum() > 0)
        .map(BigDecimal::stripTrailingZeros);
  }

  private String group(String vo) {
    String group = site.accountOf(vo).lsfGroup();
    return target == Target.LSF && group != null ? group : vo;
  }

  /** In LSF a resource's name is an identifier. A Nightgrid host lists its software as it likes. */
  private String resource(String name) {
    return target == Target.LSF
        ? name.replaceAll("\\W", "_").replaceFirst("^(?=[\\d_])", "r")
        : quoted(name);
  }

  private static String quoted(String name) {
    return name.matches("[A-Za-z_]\\w*") ? name : "'" + name + "'";
  }

  private static String siteName(Map<String, String> names, String gridName) {
    return names.getOrDefault(gridName.toLowerCase(Locale.ROOT), gridName);
  }

  /** The batch system that will read the directives. */
  public enum Target {
    LSF,
    NIGHTGRID
  }
}
