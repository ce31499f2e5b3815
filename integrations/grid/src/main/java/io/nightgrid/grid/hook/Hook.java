package io.nightgrid.grid.hook;

import io.nightgrid.core.model.QueueChoice;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.grid.GridException;
import io.nightgrid.grid.bsub.Directive;
import io.nightgrid.grid.site.Site;
import io.nightgrid.grid.site.Unit;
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
public final class Hook {
  private static final String WHERE = "the job's requirements";

  private final Requirements wanted;
  private final Site site;
  private final Target target;

  public Hook(Requirements wanted, Site site, Target target) {
    this.wanted = wanted;
    this.site = site;
    this.target = target;
  }

  /** Returns a directive as a line of a script. */
  public static String line(Directive directive) {
    String value = directive.value();
    return "#BSUB %s %s"
        .formatted(directive.option(), value.matches("[\\w.+-]+") ? value : '"' + value + '"');
  }

  /** Returns every directive but the queue's. */
  public List<Directive> directives(Consumer<String> warn) {
    wanted.warnings().forEach(warn);
    var directives = new ArrayList<Directive>();
    String select = String.join("&&", conditions(warn));
    if (!select.isEmpty()) {
      directives.add(new Directive(WHERE, "-R", "select[" + select + "]"));
    }
    wanted
        .name(Attribute.JOB_NAME)
        .ifPresent(name -> directives.add(new Directive(WHERE, "-J", name)));
    wanted.vo().ifPresent(vo -> directives.add(new Directive(WHERE, "-G", group(vo))));
    return directives;
  }

  /** Returns the CPU time asked for, in the queues' normalised minutes. */
  public Optional<Duration> cpuTime() {
    return wanted
        .need(Attribute.CPU_TIME)
        .map(BigDecimal::valueOf)
        .map(minutes -> minutes.multiply(BigDecimal.valueOf(site.speed().cpuTimeFactor())))
        .map(minutes -> Duration.ofMinutes(minutes.setScale(0, RoundingMode.CEILING).longValue()));
  }

  public Optional<Duration> wallTime() {
    return wanted.need(Attribute.WALL_TIME).map(Duration::ofMinutes);
  }

  public boolean statesTime() {
    return cpuTime().isPresent() || wallTime().isPresent();
  }

  /** Returns the queue's directive. A job that states no time keeps BLAH's queue. */
  public Optional<Directive> queue(Supplier<List<QueueRules>> open) {
    if (!statesTime()) {
      return Optional.empty();
    }
    QueueRules chosen = choose(open.get(), cpuTime().orElse(null), wallTime().orElse(null));
    return Optional.of(new Directive(WHERE, "-q", chosen.name()));
  }

  /** Applies the planner's rule to those of the open queues that the site allows. */
  public QueueRules choose(
      List<QueueRules> open, @Nullable Duration cpuTime, @Nullable Duration runTime) {
    List<QueueRules> allowed = open.stream().filter(queue -> site.allows(queue.name())).toList();
    return QueueChoice.fitting(allowed, cpuTime, runTime)
        .orElseThrow(
            () ->
                new GridException(
                    "No queue is open to grid jobs. Open one, or correct queues in the site's config."));
  }

  private List<String> conditions(Consumer<String> warn) {
    var conditions = new LinkedHashSet<String>();
    Site.Names names = site.names();
    size("mem", Attribute.MEMORY, site.units().memory()).ifPresent(conditions::add);
    wanted
        .name(Attribute.OS)
        .ifPresent(os -> conditions.add("type==" + quoted(local(names.os(), os))));
    size("swp", Attribute.SWAP, site.units().memory()).ifPresent(conditions::add);
    size("tmp", Attribute.DISK, site.units().tmp()).ifPresent(conditions::add);
    cpuFactor(warn).ifPresent(least -> conditions.add("cpuf>=" + least.toPlainString()));
    wanted
        .name(Attribute.ARCHITECTURE)
        .ifPresent(platform -> conditions.add(resource(local(names.architectures(), platform))));
    wanted
        .names(Attribute.SOFTWARE)
        .forEach(tag -> conditions.add(resource(local(names.software(), tag))));
    return List.copyOf(conditions);
  }

  private Optional<String> size(String resource, Attribute megabytes, Unit unit) {
    return wanted
        .need(megabytes)
        .map(size -> resource + ">=" + unit.toHold((double) (size * Unit.MB.bytes())));
  }

  private Optional<BigDecimal> cpuFactor(Consumer<String> warn) {
    Site.Speed speed = site.speed();
    double least = (double) wanted.need(Attribute.SI00).orElse(0L) / speed.si00PerCpuFactor();
    long clock = wanted.need(Attribute.CLOCK).orElse(0L);
    Double perFactor = speed.mhzPerCpuFactor();
    if (perFactor != null) {
      least = Math.max(least, (double) clock / perFactor);
    } else if (clock > 0) {
      warn.accept(
          Attribute.CLOCK.variable + " is ignored. Set mhzPerCpuFactor in the site's config.");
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

  private static String local(Map<String, String> names, String gridName) {
    return names.getOrDefault(gridName.toLowerCase(Locale.ROOT), gridName);
  }

  /** The batch system that will read the directives. */
  public enum Target {
    LSF,
    NIGHTGRID
  }
}
