package io.nightgrid.grid.bsub;

import java.util.List;

/** The tree of a {@code select} expression. */
sealed interface Expression {
  /** A resource's name, or a value such as SLC3, 2000 or 2GB. */
  record Word(String text) implements Expression {}

  /** An operator with one operand or two. */
  record Operation(String operator, List<Expression> operands) implements Expression {}

  /** Returns it as text, for a message. */
  static String written(Expression expression) {
    if (expression instanceof Operation operation) {
      // A chain such as 1+1+1 is as deep as it is long, and a stream takes ten frames a level.
      List<Expression> operands = operation.operands();
      String left = operands.size() == 1 ? "" : written(operands.get(0));
      return left + operation.operator() + written(operands.get(operands.size() - 1));
    }
    return ((Word) expression).text();
  }
}
