package io.nightgrid.batch.site;

import static io.nightgrid.batch.site.GridSettingFormat.FACTOR;
import static io.nightgrid.batch.site.GridSettingFormat.ID;
import static io.nightgrid.batch.site.GridSettingFormat.ID_OR_ROOT;
import static io.nightgrid.batch.site.GridSettingFormat.OBJECT_NAME;
import static io.nightgrid.batch.site.GridSettingFormat.PROGRAM;
import static io.nightgrid.batch.site.GridSettingFormat.SWITCH;
import static io.nightgrid.batch.site.GridSettingFormat.UNIT;
import static io.nightgrid.batch.site.GridSettingFormat.VERSION;
import static io.nightgrid.batch.site.GridSettingFormat.WORD;
import static io.nightgrid.batch.site.GridSettingFormat.WORDS;
import static java.util.Objects.requireNonNullElse;

import io.nightgrid.batch.site.GridSettingFormat.Is;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to a site, as docs/administrators/grid.md describes it. The keys of the
 * maps are in lower case.
 *
 * @param queues those that grid jobs may use; empty for all
 * @param cpuTimeFactor the queues' normalized minutes in one kSI2K minute
 * @param si00PerCpuFactor the SpecInt2000 of a host whose CPU factor is 1
 * @param mhzPerCpuFactor that host's clock; null where the site has no such convention
 * @param bqueues LSF's command
 * @param solver a shell, of the Command dialect
 * @param copyProxy whether proxies lie where hosts can't see them
 * @param reservePerTask whether the site's LSF has RESOURCE_RESERVE_PER_TASK set
 */
public record GridSiteConfig(
    @Is(VERSION) String version,
    @Is(WORD) List<String> queues,
    @Is(FACTOR) Double cpuTimeFactor,
    @Is(FACTOR) Double si00PerCpuFactor,
    @Is(FACTOR) @Nullable Double mhzPerCpuFactor,
    Units units,
    @Is(WORDS) Map<String, String> os,
    @Is(WORD) Map<String, String> architectures,
    @Is(WORD) Map<String, String> software,
    @Is(PROGRAM) String bqueues,
    @Is(PROGRAM) String kubectl,
    @Is(OBJECT_NAME) String solver,
    @Is(SWITCH) Boolean copyProxy,
    @Is(SWITCH) Boolean reservePerTask,
    @Is(OBJECT_NAME) @Nullable String namespace,
    @Is(ID) @Nullable Integer user,
    @Is(ID) @Nullable Integer group,
    @Is(WORD) @Nullable String lsfGroup,
    Map<String, Vo> vos) {
  public static final String VARIABLE = "NIGHTGRID_BLAH_CONFIG";

  private static final Vo NO_VO = new Vo(null, null, null, null, List.of());

  /** A setting that the file leaves out arrives as null, and gets its default. */
  public GridSiteConfig {
    version = requireNonNullElse(version, "1");
    queues = requireNonNullElse(queues, List.of());
    cpuTimeFactor = requireNonNullElse(cpuTimeFactor, 1.0);
    si00PerCpuFactor = requireNonNullElse(si00PerCpuFactor, 1000 / cpuTimeFactor);
    units = requireNonNullElse(units, Units.DEFAULT);
    os = lowerKeys(os, null);
    architectures = lowerKeys(architectures, null);
    software = lowerKeys(software, null);
    bqueues = requireNonNullElse(bqueues, "bqueues");
    kubectl = requireNonNullElse(kubectl, "kubectl");
    solver = requireNonNullElse(solver, "shell");
    copyProxy = requireNonNullElse(copyProxy, false);
    reservePerTask = requireNonNullElse(reservePerTask, false);
    vos = lowerKeys(vos, NO_VO);
  }

  /** Reads the file that {@link #VARIABLE} names. Without one, every setting has its default. */
  public static GridSiteConfig fromEnvironment(Map<String, String> environment) {
    String file = environment.getOrDefault(VARIABLE, "");
    return GridSiteConfigReader.read(file.isEmpty() ? null : Path.of(file));
  }

  /** Compares as Nightgrid does, where {@code grid_1nd} and {@code grid-1nd} are one name. */
  public boolean allowsQueue(String queue) {
    return queues.isEmpty()
        || queues.stream().anyMatch(each -> normalize(each).equals(normalize(queue)));
  }

  /** A VO takes the settings that it lacks from the top of the file. */
  public Account accountOf(@Nullable String name) {
    Vo vo = Optional.ofNullable(name).flatMap(this::vo).orElse(NO_VO);
    return new Account(
        vo.namespace == null ? namespace : vo.namespace,
        vo.user == null ? user : vo.user,
        vo.group == null ? group : vo.group,
        vo.lsfGroup == null ? lsfGroup : vo.lsfGroup);
  }

  public Optional<Vo> vo(String name) {
    return Optional.ofNullable(vos.get(name.toLowerCase(Locale.ROOT)));
  }

  private static String normalize(String queue) {
    return queue.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** A key with no value gets the given one, or is left out if that is null. */
  private static <T> Map<String, T> lowerKeys(@Nullable Map<String, T> given, @Nullable T empty) {
    var map = new HashMap<String, T>();
    if (given != null) {
      given.forEach(
          (key, value) -> map.put(key.toLowerCase(Locale.ROOT), value == null ? empty : value));
    }
    map.values().removeIf(Objects::isNull);
    return map;
  }

  /**
   * What a size without a unit means.
   *
   * @param memory for mem and swp in resource strings
   * @param limits for the option -M
   */
  public record Units(
      @Is(UNIT) SizeUnit memory, @Is(UNIT) SizeUnit tmp, @Is(UNIT) SizeUnit limits) {
    static final Units DEFAULT = new Units(SizeUnit.MB, SizeUnit.MB, SizeUnit.KB);

    public Units {
      memory = requireNonNullElse(memory, SizeUnit.MB);
      tmp = requireNonNullElse(tmp, SizeUnit.MB);
      limits = requireNonNullElse(limits, SizeUnit.KB);
    }
  }

  /** A virtual organization. Its own user and group, and the callers, may submit in its name. */
  public record Vo(
      @Is(OBJECT_NAME) @Nullable String namespace,
      @Is(ID) @Nullable Integer user,
      @Is(ID) @Nullable Integer group,
      @Is(WORD) @Nullable String lsfGroup,
      @Is(ID_OR_ROOT) List<Integer> callers) {
    public Vo {
      callers = requireNonNullElse(callers, List.of());
    }
  }

  /**
   * The namespace and the identity of a VO's jobs. For a null field, the caller's value is used.
   */
  public record Account(
      @Nullable String namespace,
      @Nullable Integer user,
      @Nullable Integer group,
      @Nullable String lsfGroup) {}
}
