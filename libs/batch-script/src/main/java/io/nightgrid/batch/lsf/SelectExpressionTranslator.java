package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.lsf.SelectExpression.Operation;
import io.nightgrid.batch.lsf.SelectExpression.Word;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.HostRequest;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.batch.site.SizeUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Turns a {@code select} expression into host requirements. A condition that only steers the job
 * among the hosts of another cluster is ignored. One that needs a GPU, or one of several named
 * hosts, is refused.
 */
record SelectExpressionTranslator(
    BatchDirective directive,
    GridSiteConfig.Units units,
    HostRequest requirements,
    DirectiveReport report) {
  private static final Set<String> LOAD_INDICES =
      Set.of("ut", "it", "idle", "ls", "login", "r15s", "r1m", "r15m", "cpu", "pg", "io", "status");
  private static final Set<String> SUPPORTED_RESOURCES =
      Set.of("mem", "maxmem", "swp", "swap", "maxswp", "tmp", "maxtmp", "cpuf", "type", "hname");
  private static final Set<String> UNSUPPORTED_RESOURCES =
      Set.of("model", "ncpus", "ncores", "nprocs", "nthreads");
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=", "==", "==", "!=", "!=");

  static boolean isAccelerator(String resource) {
    return resource.matches("(?i)(?!non?_?gpu).*(gpu|cuda).*|n?mics?");
  }

  void require(SelectExpression condition) {
    if (condition instanceof Operation both && both.operator().equals("&&")) {
      both.operands().forEach(operand -> report.collect(() -> require(operand)));
    } else if (asksFor(condition, SelectExpressionTranslator::isAccelerator)) {
      throw directive.refusal(CommonMessages.NO_GPUS);
    } else if (condition instanceof Word word && !isBuiltIn(word) && !isNumber(word)) {
      requirements.resource(directive, word.text());
    } else if (!(condition instanceof Operation comparison && compare(comparison))) {
      ignoreOrRefuse(condition);
    }
  }

  private void ignoreOrRefuse(SelectExpression condition) {
    if (asksFor(condition, "hname"::equalsIgnoreCase)) {
      throw directive.refusal(CommonMessages.NO_NAMED_HOSTS);
    }
    report.note(
        directive,
        UntrustedText.quote(SelectExpression.format(condition))
            + " is ignored, so the job may get a host that it rules out.");
  }

  /** Says whether a condition names such a resource, other than to rule it out. */
  private static boolean asksFor(SelectExpression condition, Predicate<String> resource) {
    if (!(condition instanceof Operation operation)) {
      return resource.test(((Word) condition).text());
    }
    List<SelectExpression> operands = operation.operands();
    SelectExpression last = operands.get(operands.size() - 1);
    boolean withZero = last.equals(new Word("0"));
    boolean rulesOut =
        switch (operation.operator()) {
          case "!" -> true;
          case "!=" -> !withZero;
          case "=", "==" -> withZero;
          default -> false;
        };
    return !rulesOut
        && (asksFor(last, resource)
            || (operands.size() == 2 && asksFor(operands.get(0), resource)));
  }

  /** Returns whether the comparison was dealt with. */
  private boolean compare(Operation comparison) {
    String mirrored = MIRRORED.get(comparison.operator());
    if (mirrored == null) {
      return false;
    }
    SelectExpression left = comparison.operands().get(0);
    SelectExpression right = comparison.operands().get(1);
    if (left instanceof Word name && isBuiltIn(name)) {
      return compare(lower(name), comparison.operator(), right);
    }
    return right instanceof Word name && compare(lower(name), mirrored, left);
  }

  private boolean compare(String name, String operator, SelectExpression value) {
    boolean equals = operator.startsWith("=");
    if (LOAD_INDICES.contains(name)) {
      report.note(directive, name + " is ignored. Nightgrid judges a host's load itself.");
      return true;
    }
    if (equals && value instanceof Word word) {
      return requireEqual(name, word);
    }
    if (!operator.startsWith(">")) {
      return false;
    }
    switch (name) {
      case "mem", "maxmem" -> requirements.hostMemory(directive, bytes(value, units.memory()));
      case "swp", "swap", "maxswp" -> requirements.swap(bytes(value, units.memory()));
      case "tmp", "maxtmp" -> requirements.scratch(bytes(value, units.tmp()));
      case "cpuf" -> requirements.cpuFactor(directive, number(value));
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean requireEqual(String name, Word value) {
    boolean kind = name.equals("type") || name.equals("model");
    if (kind && lower(value).equals("local")) {
      report.note(directive, name + "==local is ignored. Any type of host may get the job.");
    } else if (name.equals("hname")) {
      requirements.host(directive, lower(value));
    } else if (name.equals("type") && !lower(value).equals("any")) {
      requirements.type(directive, value.text());
    } else {
      return kind && lower(value).equals("any");
    }
    return true;
  }

  private double bytes(SelectExpression value, SizeUnit defaultUnit) {
    return value instanceof Word word
        ? LsfQuantityParser.bytes(directive, word.text(), defaultUnit)
        : JobQuantities.checkSize(directive, number(value) * (double) defaultUnit.bytes());
  }

  private double number(SelectExpression value) {
    if (value instanceof Word word && isNumber(word)) {
      return Double.parseDouble(word.text());
    }
    if (!(value instanceof Operation operation) || operation.operands().size() != 2) {
      throw invalidNumber(value);
    }
    double left = number(operation.operands().get(0));
    double right = number(operation.operands().get(1));
    return switch (operation.operator()) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> left / right;
      default -> throw invalidNumber(value);
    };
  }

  private BatchScriptException invalidNumber(SelectExpression value) {
    return directive.refusal(
        UntrustedText.quote(SelectExpression.format(value))
            + " is no bound. Give a number such as 2 or 1.5.");
  }

  private static boolean isBuiltIn(Word word) {
    String name = lower(word);
    return LOAD_INDICES.contains(name)
        || SUPPORTED_RESOURCES.contains(name)
        || UNSUPPORTED_RESOURCES.contains(name);
  }

  private static boolean isNumber(Word word) {
    return word.text().matches("\\d+(\\.\\d*)?|\\.\\d+");
  }

  private static String lower(Word word) {
    return word.text().toLowerCase(Locale.ROOT);
  }
}
