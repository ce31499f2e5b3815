package io.nightgrid.batch.site;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that is particular to a site. The keys of its maps are in lower case.
 *
 * @param queues those that grid jobs may use; empty for all
 * @param bqueues LSF's command
 * @param account of jobs whose VO has none
 */
public record GridSiteConfig(
    List<String> queues,
    Speed speed,
    Units units,
    Names names,
    String bqueues,
    Gateway gateway,
    Account account,
    Map<String, Vo> vos) {
  public static final String VARIABLE = "NIGHTGRID_BLAH_CONFIG";

  /** Reads the file that {@link #VARIABLE} names. Without one, every setting has its default. */
  public static GridSiteConfig fromEnvironment(Map<String, String> environment) {
    String file = environment.getOrDefault(VARIABLE, "");
    return file.isEmpty()
        ? GridSiteFile.EMPTY.withDefaults()
        : GridSiteConfigReader.read(Path.of(file));
  }

  /** Compares as Nightgrid does, where {@code grid_1nd} and {@code grid-1nd} are one name. */
  public boolean allowsQueue(String queue) {
    return queues.isEmpty()
        || queues.stream().map(GridSiteConfig::normalize).anyMatch(normalize(queue)::equals);
  }

  public Account accountOf(@Nullable String vo) {
    return Optional.ofNullable(vo).flatMap(this::vo).map(Vo::account).orElse(account);
  }

  public Optional<Vo> vo(String name) {
    return Optional.ofNullable(vos.get(name.toLowerCase(Locale.ROOT)));
  }

  private static String normalize(String queue) {
    return queue.toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * How the grid's measures of speed relate to the site's.
   *
   * @param cpuTimeFactor the queues' normalized minutes in one kSI2K minute
   * @param si00PerCpuFactor the SpecInt2000 of a host whose CPU factor is 1
   * @param mhzPerCpuFactor its clock; null where the site has no such convention
   */
  public record Speed(
      double cpuTimeFactor, double si00PerCpuFactor, @Nullable Double mhzPerCpuFactor) {}

  /**
   * What a size without a unit means.
   *
   * @param memory for mem and swp in resource strings
   * @param limits for the option -M
   */
  public record Units(SizeUnit memory, SizeUnit tmp, SizeUnit limits) {}

  /** The site's names for the grid's. */
  public record Names(
      Map<String, String> os, Map<String, String> architectures, Map<String, String> software) {}

  /**
   * How jobs get into Nightgrid.
   *
   * @param solver a shell, of the Command dialect
   * @param copyProxy whether proxies lie where hosts can't see them
   */
  public record Gateway(String kubectl, String solver, boolean copyProxy) {}

  /**
   * A virtual organization, and the accounts on the gateway that may submit in its name.
   *
   * @param callers its own user, and those that the config adds
   * @param callerGroup its own group; null if it only has the site's
   */
  public record Vo(Account account, List<Integer> callers, @Nullable Integer callerGroup) {}

  /** Where jobs go, and as whom. What is null is as for the caller. */
  public record Account(
      @Nullable String namespace,
      @Nullable Integer user,
      @Nullable Integer group,
      @Nullable String lsfGroup) {}
}
