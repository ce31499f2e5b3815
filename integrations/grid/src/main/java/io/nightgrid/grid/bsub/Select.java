package io.nightgrid.grid.bsub;

import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Text;
import io.nightgrid.grid.bsub.Expression.Operation;
import io.nightgrid.grid.bsub.Expression.Word;
import io.nightgrid.grid.site.Site;
import io.nightgrid.grid.site.Unit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Turns a {@code select} expression into needs. A condition that can't be kept is refused, since
 * the job would land on a host that it has ruled out.
 */
final class Select {
  private static final Set<String> LOAD =
      Set.of("ut", "it", "idle", "ls", "login", "r15s", "r1m", "r15m", "cpu", "pg", "io", "status");
  private static final Set<String> VALUED =
      Set.of("mem", "maxmem", "swp", "swap", "maxswp", "tmp", "maxtmp", "cpuf", "type", "hname");
  private static final Set<String> UNKNOWN = Set.of("model", "ncpus");
  private static final Map<String, String> MIRRORED =
      Map.of("<", ">", "<=", ">=", ">", "<", ">=", "<=", "=", "=", "==", "==", "!=", "!=");

  private final Directive from;
  private final Site.Units units;
  private final HostNeeds needs;
  private final List<String> warnings;

  Select(Directive from, Site.Units units, HostNeeds needs, List<String> warnings) {
    this.from = from;
    this.units = units;
    this.needs = needs;
    this.warnings = warnings;
  }

  void require(Expression condition) {
    if (condition instanceof Word word && !isBuiltIn(word) && !isNumber(word)) {
      needs.resource(from, word.text());
    } else if (condition instanceof Operation both && both.operator().equals("&&")) {
      both.operands().forEach(this::require);
    } else if (!(condition instanceof Operation comparison && compare(comparison))) {
      throw from.refusal(
          ("Nightgrid can't honour %s. Join with && only: lower bounds on mem, swp, tmp and cpuf;"
                  + " type==; hname==; and software by name.")
              .formatted(Text.shown(Expression.written(condition))));
    }
  }

  /** Returns whether the comparison was dealt with. */
  private boolean compare(Operation comparison) {
    String mirrored = MIRRORED.get(comparison.operator());
    if (mirrored == null) {
      return false;
    }
    Expression left = comparison.operands().get(0);
    Expression right = comparison.operands().get(1);
    if (left instanceof Word name && isBuiltIn(name)) {
      return compare(lower(name), comparison.operator(), right);
    }
    return right instanceof Word name && compare(lower(name), mirrored, left);
  }

  private boolean compare(String name, String operator, Expression value) {
    boolean equals = operator.startsWith("=");
    if (LOAD.contains(name)) {
      warnings.add(from.remark(name + " is ignored. Nightgrid judges a host's load itself."));
      return true;
    }
    if (equals && value instanceof Word word) {
      return equal(name, word);
    }
    if (!operator.startsWith(">")) {
      return false;
    }
    switch (name) {
      case "mem", "maxmem" -> needs.hostMemory(bytes(value, units.memory()));
      case "swp", "swap", "maxswp" -> needs.swap(bytes(value, units.memory()));
      case "tmp", "maxtmp" -> needs.scratch(bytes(value, units.tmp()));
      case "cpuf" -> needs.cpuFactor(from, number(value));
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean equal(String name, Word value) {
    boolean kind = name.equals("type") || name.equals("model");
    if (kind && lower(value).equals("local")) {
      warnings.add(from.remark(name + "==local is ignored. Any type of host may get the job."));
    } else if (name.equals("hname")) {
      needs.host(from, lower(value));
    } else if (name.equals("type") && !lower(value).equals("any")) {
      needs.type(from, value.text());
    } else {
      return kind && lower(value).equals("any");
    }
    return true;
  }

  private double bytes(Expression value, Unit usual) {
    return value instanceof Word word
        ? Amounts.bytes(from, word.text(), usual)
        : Amounts.checked(from, number(value) * (double) usual.bytes());
  }

  private double number(Expression value) {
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

  private GridException noNumber(Expression value) {
    return from.refusal(
        Text.shown(Expression.written(value)) + " is no bound. Give a number such as 2 or 1.5.");
  }

  private static boolean isBuiltIn(Word word) {
    String name = lower(word);
    return LOAD.contains(name) || VALUED.contains(name) || UNKNOWN.contains(name);
  }

  private static boolean isNumber(Word word) {
    return word.text().matches("\\d+(\\.\\d*)?|\\.\\d+");
  }

  private static String lower(Word word) {
    return word.text().toLowerCase(Locale.ROOT);
  }
}
