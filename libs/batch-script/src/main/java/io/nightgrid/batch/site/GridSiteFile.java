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
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A site's config as it is written. A setting that is left out is null. */
record GridSiteFile(
    @Is(VERSION) @Nullable String version,
    @Is(WORD) @Nullable List<String> queues,
    @Is(FACTOR) @Nullable Double cpuTimeFactor,
    @Is(FACTOR) @Nullable Double si00PerCpuFactor,
    @Is(FACTOR) @Nullable Double mhzPerCpuFactor,
    @Nullable Units units,
    @Is(WORDS) @Nullable Map<String, String> os,
    @Is(WORD) @Nullable Map<String, String> architectures,
    @Is(WORD) @Nullable Map<String, String> software,
    @Is(PROGRAM) @Nullable String bqueues,
    @Is(PROGRAM) @Nullable String kubectl,
    @Is(OBJECT_NAME) @Nullable String solver,
    @Is(SWITCH) @Nullable Boolean copyProxy,
    @Is(OBJECT_NAME) @Nullable String namespace,
    @Is(ID) @Nullable Integer user,
    @Is(ID) @Nullable Integer group,
    @Is(WORD) @Nullable String lsfGroup,
    @Nullable Map<String, Vo> vos) {
  static final GridSiteFile EMPTY =
      new GridSiteFile(
          null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
          null, null, null);

  GridSiteConfig withDefaults() {
    double factor = requireNonNullElse(cpuTimeFactor, 1.0);
    Units given = requireNonNullElse(units, new Units(null, null, null));
    return new GridSiteConfig(
        requireNonNullElse(queues, List.of()),
        new GridSiteConfig.Speed(
            factor, requireNonNullElse(si00PerCpuFactor, 1000 / factor), mhzPerCpuFactor),
        new GridSiteConfig.Units(
            requireNonNullElse(given.memory, SizeUnit.MB),
            requireNonNullElse(given.tmp, SizeUnit.MB),
            requireNonNullElse(given.limits, SizeUnit.KB)),
        new GridSiteConfig.Names(
            lowerKeys(os, name -> name),
            lowerKeys(architectures, name -> name),
            lowerKeys(software, name -> name)),
        requireNonNullElse(bqueues, "bqueues"),
        new GridSiteConfig.Gateway(
            requireNonNullElse(kubectl, "kubectl"),
            requireNonNullElse(solver, "shell"),
            Boolean.TRUE.equals(copyProxy)),
        new GridSiteConfig.Account(namespace, user, group, lsfGroup),
        lowerKeys(vos, this::resolve));
  }

  /** A VO takes the settings that it lacks from the top of the file. */
  private GridSiteConfig.Vo resolve(@Nullable Vo given) {
    Vo vo = requireNonNullElse(given, new Vo(null, null, null, null, null));
    var account =
        new GridSiteConfig.Account(
            vo.namespace == null ? namespace : vo.namespace,
            vo.user == null ? user : vo.user,
            vo.group == null ? group : vo.group,
            vo.lsfGroup == null ? lsfGroup : vo.lsfGroup);
    Stream<Integer> further = Stream.ofNullable(vo.callers).flatMap(List::stream);
    return new GridSiteConfig.Vo(
        account, Stream.concat(Stream.ofNullable(vo.user), further).toList(), vo.group);
  }

  /** Leaves out the keys whose values convert to null. */
  private static <A, B> Map<String, B> lowerKeys(
      @Nullable Map<String, A> given, Function<A, B> convert) {
    var map = new HashMap<String, B>();
    if (given != null) {
      given.forEach((key, value) -> map.put(key.toLowerCase(Locale.ROOT), convert.apply(value)));
    }
    map.values().removeIf(Objects::isNull);
    return map;
  }

  record Units(
      @Is(UNIT) @Nullable SizeUnit memory,
      @Is(UNIT) @Nullable SizeUnit tmp,
      @Is(UNIT) @Nullable SizeUnit limits) {}

  record Vo(
      @Is(OBJECT_NAME) @Nullable String namespace,
      @Is(ID) @Nullable Integer user,
      @Is(ID) @Nullable Integer group,
      @Is(WORD) @Nullable String lsfGroup,
      @Is(ID_OR_ROOT) @Nullable List<Integer> callers) {}
}
