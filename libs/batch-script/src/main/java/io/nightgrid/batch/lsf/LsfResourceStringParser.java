package io.nightgrid.batch.lsf;

import static io.nightgrid.batch.UntrustedText.quote;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.HostRequest;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.GridSiteConfig;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses the value of one {@code -R} into host requirements. */
record LsfResourceStringParser(
    BatchDirective directive,
    GridSiteConfig site,
    HostRequest requirements,
    DirectiveReport report) {
  static final int MAX_LENGTH = 2048;

  private static final Pattern SECTION =
      Pattern.compile("[\\s,]*+\\b([A-Za-z]++)\\s*+\\[([^\\[\\]]*+)]");
  private static final Pattern USAGE =
      Pattern.compile("(\\w+)\\s*=\\s*([^/]+?)\\s*(?:/\\s*(task|host|job))?");

  /** Adds what the string asks for to the host requirements. */
  void apply() {
    String text = directive.value();
    if (text.length() > MAX_LENGTH) {
      throw directive.refusal("It is longer than %d characters. Shorten it.".formatted(MAX_LENGTH));
    }
    if (text.contains("{")) {
      throw directive.refusal("All of a job's hosts are alike. Give one string, without braces.");
    }
    Matcher section = SECTION.matcher(text);
    int position = section.find() ? section.start() : text.length();
    select(text.substring(0, position));
    while (position < text.length()) {
      if (!section.region(position, text.length()).lookingAt()) {
        throw directive.refusal(
            "%s is no section. Write sections such as select[...], with blanks between them."
                .formatted(quote(text.substring(position).strip())));
      }
      String name = section.group(1).toLowerCase(Locale.ROOT);
      String body = section.group(2).strip();
      report.collect(() -> section(name, body));
      position = section.end();
    }
  }

  private void section(String name, String body) {
    switch (name) {
      case "select" -> select(body);
      case "rusage" -> rusage(body.toLowerCase(Locale.ROOT));
      case "span" -> span(body.toLowerCase(Locale.ROOT).replace(" ", ""));
      case "same" -> same(body);
      case "affinity" -> affinity(body);
      case "order", "cu" -> warn(name + " is ignored. Nightgrid picks the hosts.");
      default ->
          throw directive.refusal(
              quote(name) + " is no section. Use select, rusage, span or same.");
    }
  }

  private void select(String body) {
    if (!body.isBlank()) {
      new SelectExpressionTranslator(directive, site.units(), requirements, report)
          .require(SelectExpressionParser.parse(directive, body));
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
        throw directive.refusal(quote(item) + " is no reservation. Write one such as mem=2000.");
      }
      String defaultScope = site.reservePerTask() ? "task" : "host";
      String per = Objects.requireNonNullElse(usage.group(3), defaultScope);
      report.collect(() -> reserve(usage.group(1), usage.group(2), per));
    }
  }

  private void reserve(String name, String amount, String per) {
    switch (name) {
      case "mem" -> {
        double bytes = LsfQuantityParser.bytes(directive, amount, site.units().memory());
        switch (per) {
          case "task" -> requirements.rankMemory(bytes);
          case "job" -> requirements.rankMemory(bytes / requirements.ranks());
          default -> requirements.hostMemory(directive, bytes);
        }
      }
      case "swp", "swap" ->
          requirements.swap(LsfQuantityParser.bytes(directive, amount, site.units().memory()));
      case "tmp" ->
          requirements.scratch(LsfQuantityParser.bytes(directive, amount, site.units().tmp()));
      case "duration", "decay" -> warn(name + " is ignored. A reservation lasts the whole run.");
      default -> {
        if (SelectExpressionTranslator.isAccelerator(name) && !amount.equals("0")) {
          throw directive.refusal(CommonMessages.NO_GPUS);
        }
        warn(quote(name) + " is not reserved. If it is a licence, the job's Solver counts it.");
      }
    }
  }

  private void span(String body) {
    if (body.equals("hosts=1")) {
      requirements.ranksPerHost(directive, requirements.ranks());
    } else if (body.matches("(ptile|block)=\\d+")) {
      String count = body.substring(body.indexOf('=') + 1);
      requirements.ranksPerHost(directive, JobQuantities.count(directive, count));
      if (body.startsWith("block=")) {
        warn("block is taken as ptile: each host gets one block.");
      }
    } else if (!body.equals("hosts=-1")) {
      warn("This span is ignored. Nightgrid knows hosts=1, and ptile with a number.");
    }
  }

  private void affinity(String body) {
    warn(
        body.matches(".*\\(\\s*([2-9]|1\\d).*")
            ? "affinity is ignored, so each slot has one core. For more cores, raise -n."
            : "affinity is ignored. " + CommonMessages.PICKS_HOSTS);
  }

  /** A gang is always of one machine type, so same[type] and same[model] are always met. */
  private void same(String body) {
    for (String name : body.split(":", -1)) {
      if (!name.strip().matches("(?i)type|model")) {
        warn("same is ignored for %s. Hosts agree on type and model.".formatted(quote(name)));
      }
    }
  }

  private void warn(String message) {
    report.note(directive, message);
  }
}
