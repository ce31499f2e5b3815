package io.nightgrid.batch.lsf;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.UntrustedText;
import io.nightgrid.batch.lsf.SelectExpression.Operation;
import io.nightgrid.batch.lsf.SelectExpression.Word;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.batch.site.SizeUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Turns a {@code select} expression into host requirements. A condition that can't be kept is
 * refused, since the job would land on a host that it has ruled out.
 */
record SelectExpressionTranslator(
    BatchDirective directive,
    GridSiteConfig.Units units,
    LsfHostRequirements requirements,
    List<String> warnings) {
  private static final Set<String> LOAD_INDICES =
      Set.of("ut", "it", "idle", "ls", "login", "r15s", "r1m", "r15m", "cpu", "pg", "io", "status");
  private static final Set<String> SUPPORTED_RESOURCES =
      Set.of("mem", "maxmem", "swp", "swap", "maxswp", "tmp", "maxtmp", "cpuf", "type", "hname");
  private static final Set<String> UNSUPPORTED_RESOURCES = Set.of("model", "ncpus");
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=", "==", "==", "!=", "!=");

  void require(SelectExpression condition) {
    if (condition instanceof Word word && !isBuiltIn(word) && !isNumber(word)) {
      requirements.resource(directive, word.text());
    } else if (condition instanceof Operation both && both.operator().equals("&&")) {
      both.operands().forEach(this::require);
    } else if (!(condition instanceof Operation comparison && compare(comparison))) {
      throw directive.refusal(
          ("Nightgrid can't honour %s. Join with && only: lower bounds on mem, swp, tmp and cpuf;"
                  + " type==; hname==; and software by name.")
              .formatted(UntrustedText.quote(SelectExpression.format(condition))));
    }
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
      warnings.add(directive.message(name + " is ignored. Nightgrid judges a host's load itself."));
      return true;
    }
    if (equals && value instanceof Word word) {
      return requireEqual(name, word);
    }
    if (!operator.startsWith(">")) {
      return false;
    }
    switch (name) {
      case "mem", "maxmem" -> requirements.hostMemory(bytes(value, units.memory()));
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
      warnings.add(
          directive.message(name + "==local is ignored. Any type of host may get the job."));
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
        : LsfQuantityParser.checkSize(directive, number(value) * (double) defaultUnit.bytes());
  }

  private double number(SelectExpression value) {
    if (value instanceof Word word && isNumber(word)) {
      return Double.parseDouble(word.text());
    }
    if (!(value instanceof Operation operation) || operation.operands().size() != 2) {
      throw noNumber(value);
    }
    double left = number(operation.operands().get(0));
    double right = number(operation.operands().get(1));
    return switch (operation.operator()) {
      case "+" -> left + right;
      case "-" -> left - right;
      case "*" -> left * right;
      case "/" -> left / right;
      default -> throw noNumber(value);
    };
  }

  private BatchScriptException noNumber(SelectExpression value) {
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
