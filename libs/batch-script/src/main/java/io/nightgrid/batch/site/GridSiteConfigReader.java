package io.nightgrid.batch.site;

import io.nightgrid.batch.BatchException;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.site.GridSiteSection.Form;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads a site's config. */
final class GridSiteConfigReader {
  private static final int MAX_BYTES = 1 << 20;

  private static final Form VERSION = new Form("1", "1, the version that this release reads");
  private static final Form WORD =
      new Form("\\w[\\w.+-]{0,127}", "one name of letters, digits and _ . + -");
  private static final Form WORDS =
      new Form("\\w[\\w .+-]{0,127}", "a name of letters, digits, blanks and _ . + -");
  private static final Form OBJECT =
      new Form("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?", "a Kubernetes name, such as grid-atlas");
  private static final Form FACTOR =
      new Form("(?=.*[1-9])\\d{1,6}(\\.\\d{1,6})?", "a number above 0, such as 8 or 2.5");
  private static final Form ID =
      new Form("[1-9]\\d{0,8}|1\\d{9}|20\\d{8}", "a number above 0, as id prints it");
  private static final Form CALLER =
      new Form("0|" + ID.pattern(), "a user's number, as id prints it");
  private static final Form UNIT = new Form("(?i)[KMGT]B?", "KB, MB, GB or TB");
  private static final Form SWITCH = new Form("(?i)true|false", "true or false");
  private static final Form PROGRAM = new Form("\\P{Cc}+", "a program's name or path");

  private GridSiteConfigReader() {}

  static GridSiteConfig defaults() {
    return site(new GridSiteSection("", null));
  }

  static GridSiteConfig read(Path file) {
    var options = new LoaderOptions();
    var reader = new StreamReader(new StringReader(UntrustedText.readFile(file, MAX_BYTES)));
    try {
      var composer = new Composer(new ParserImpl(reader, options), new Resolver(), options);
      return site(new GridSiteSection(file.toString(), composer.getSingleNode()));
    } catch (MarkedYAMLException e) {
      throw new BatchException(
          "%s:%d: This is not valid YAML: %s. Correct the line."
              .formatted(file, e.getProblemMark().getLine() + 1, e.getProblem()),
          e);
    } catch (YAMLException | NumberFormatException e) {
      throw new BatchException(
          "%s can't be read: %s. Correct it.".formatted(file, e.getMessage()), e);
    }
  }

  private static GridSiteConfig site(GridSiteSection top) {
    top.value("version", VERSION);
    GridSiteConfig.Account account =
        account(top, new GridSiteConfig.Account(null, null, null, null));
    var site =
        new GridSiteConfig(
            top.list("queues", WORD),
            speed(top),
            units(top.section("units")),
            new GridSiteConfig.Names(
                names(top.section("os"), WORDS),
                names(top.section("architectures"), WORD),
                names(top.section("software"), WORD)),
            top.value("bqueues", PROGRAM).orElse("bqueues"),
            new GridSiteConfig.Gateway(
                top.value("kubectl", PROGRAM).orElse("kubectl"),
                top.value("solver", OBJECT).orElse("shell"),
                top.value("copyProxy", SWITCH).map(Boolean::valueOf).orElse(false)),
            account,
            vos(top.section("vos"), account));
    top.refuseOthers();
    return site;
  }

  private static GridSiteConfig.Speed speed(GridSiteSection top) {
    double factor = number(top, "cpuTimeFactor").orElse(1.0);
    return new GridSiteConfig.Speed(
        factor,
        number(top, "si00PerCpuFactor").orElse(1000 / factor),
        number(top, "mhzPerCpuFactor").orElse(null));
  }

  private static Optional<Double> number(GridSiteSection section, String key) {
    return section.value(key, FACTOR).map(Double::valueOf);
  }

  private static GridSiteConfig.Units units(GridSiteSection section) {
    var units =
        new GridSiteConfig.Units(
            section.value("memory", UNIT).flatMap(SizeUnit::named).orElse(SizeUnit.MB),
            section.value("tmp", UNIT).flatMap(SizeUnit::named).orElse(SizeUnit.MB),
            section.value("limits", UNIT).flatMap(SizeUnit::named).orElse(SizeUnit.KB));
    section.refuseOthers();
    return units;
  }

  private static Map<String, String> names(GridSiteSection section, Form form) {
    var names = new HashMap<String, String>();
    section.keys().forEach(key -> section.value(key, form).ifPresent(name -> names.put(key, name)));
    return names;
  }

  private static Map<String, GridSiteConfig.Vo> vos(
      GridSiteSection section, GridSiteConfig.Account fallback) {
    var vos = new HashMap<String, GridSiteConfig.Vo>();
    for (String vo : section.keys()) {
      GridSiteSection own = section.section(vo);
      List<Integer> callers =
          Stream.concat(own.value("user", ID).stream(), own.list("callers", CALLER).stream())
              .map(Integer::valueOf)
              .toList();
      Integer group = own.value("group", ID).map(Integer::valueOf).orElse(null);
      vos.put(vo, new GridSiteConfig.Vo(account(own, fallback), callers, group));
      own.refuseOthers();
    }
    return vos;
  }

  private static GridSiteConfig.Account account(
      GridSiteSection section, GridSiteConfig.Account fallback) {
    return new GridSiteConfig.Account(
        section.value("namespace", OBJECT).orElse(fallback.namespace()),
        section.value("user", ID).map(Integer::valueOf).orElse(fallback.user()),
        section.value("group", ID).map(Integer::valueOf).orElse(fallback.group()),
        section.value("lsfGroup", WORD).orElse(fallback.lsfGroup()));
  }
}
