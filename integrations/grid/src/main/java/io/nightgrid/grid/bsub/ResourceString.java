package io.nightgrid.grid.bsub;

import io.nightgrid.grid.Text;
import io.nightgrid.grid.site.Site;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The value of one {@code -R}. */
final class ResourceString {
  static final int MAX_LENGTH = 2048;

  private static final Pattern SECTION =
      Pattern.compile("\\s*+\\b([A-Za-z]++)\\s*+\\[([^\\[\\]]*+)]");
  private static final Pattern USAGE =
      Pattern.compile("(\\w+)\\s*=\\s*([^/]+?)\\s*(?:/\\s*(task|host|job))?");

  private final Directive from;
  private final Site.Units units;
  private final HostNeeds needs;
  private final List<String> warnings;

  ResourceString(Directive from, Site.Units units, HostNeeds needs, List<String> warnings) {
    this.from = from;
    this.units = units;
    this.needs = needs;
    this.warnings = warnings;
  }

  /** Adds what it asks for to the needs. */
  void apply() {
    String text = from.value();
    if (text.length() > MAX_LENGTH) {
      throw from.refusal("It is longer than %d characters. Shorten it.".formatted(MAX_LENGTH));
    }
    if (text.contains("{")) {
      throw from.refusal("All of a job's hosts are alike. Give one string, without braces.");
    }
    Matcher section = SECTION.matcher(text);
    int at = section.find() ? section.start() : text.length();
    select(text.substring(0, at));
    while (at < text.length()) {
      if (!section.region(at, text.length()).lookingAt()) {
        throw from.refusal(
            "%s is no section. Write sections such as select[...], with blanks between them."
                .formatted(Text.shown(text.substring(at).strip())));
      }
      section(section.group(1).toLowerCase(Locale.ROOT), section.group(2).strip());
      at = section.end();
    }
  }

  private void section(String name, String body) {
    switch (name) {
      case "select" -> select(body);
      case "rusage" -> rusage(body.toLowerCase(Locale.ROOT));
      case "span" -> span(body.toLowerCase(Locale.ROOT).replace(" ", ""));
      case "same" -> same(body);
      case "order", "cu", "affinity" -> warn(name + " is ignored. Nightgrid picks the hosts.");
      default ->
          throw from.refusal(
              Text.shown(name) + " is no section. Use select, rusage, span or same.");
    }
  }

  private void select(String body) {
    if (!body.isBlank()) {
      new Select(from, units, needs, warnings).require(SelectParser.parse(from, body));
    }
  }

  private void rusage(String body) {
    int alternative = body.indexOf("||");
    if (alternative >= 0) {
      warn("Only the first alternative of rusage is used.");
    }
    for (String item :
        body.substring(0, alternative < 0 ? body.length() : alternative).split("[:,]", -1)) {
      Matcher usage = USAGE.matcher(item.strip());
      if (!usage.matches()) {
        throw from.refusal(Text.shown(item) + " is no reservation. Write one such as mem=2000.");
      }
      reserve(usage.group(1), usage.group(2), String.valueOf(usage.group(3)));
    }
  }

  private void reserve(String name, String amount, String per) {
    switch (name) {
      case "mem" -> {
        double bytes = Amounts.bytes(from, amount, units.memory());
        if (per.equals("host")) {
          needs.hostMemory(bytes);
        } else {
          needs.rankMemory(per.equals("job") ? bytes / needs.ranks() : bytes);
        }
      }
      case "swp", "swap" -> needs.swap(Amounts.bytes(from, amount, units.memory()));
      case "tmp" -> needs.scratch(Amounts.bytes(from, amount, units.tmp()));
      case "duration", "decay" -> warn(name + " is ignored. A reservation lasts the whole run.");
      default -> {
        if (name.startsWith("ngpus") || name.equals("nmics")) {
          throw from.refusal("Nightgrid has no accelerators to give. Remove %s.".formatted(name));
        }
        warn(name + " is not reserved. Licences are counted by the job's Solver.");
      }
    }
  }

  private void span(String body) {
    if (body.equals("hosts=1")) {
      needs.ranksPerHost(from, needs.ranks());
    } else if (body.startsWith("ptile=")) {
      needs.ranksPerHost(from, Amounts.slots(from, body.substring("ptile=".length())));
    } else if (body.startsWith("block=")) {
      needs.ranksPerHost(from, Amounts.slots(from, body.substring("block=".length())));
      warn("block is taken as ptile: each host gets one block.");
    } else if (!body.equals("hosts=-1")) {
      throw from.refusal("Nightgrid can't honour this span. Use hosts=1, or ptile with a number.");
    }
  }

  /** A gang is always of one machine type, which covers both. */
  private void same(String body) {
    for (String name : body.split(":", -1)) {
      if (!name.strip().matches("(?i)type|model")) {
        warn("same is ignored for %s. Hosts agree on type and model.".formatted(Text.shown(name)));
      }
    }
  }

  private void warn(String words) {
    warnings.add(from.remark(words));
  }
}
