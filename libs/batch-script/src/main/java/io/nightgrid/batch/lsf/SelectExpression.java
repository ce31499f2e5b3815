package io.nightgrid.batch.lsf;

import java.util.List;

/** The tree of a {@code select} expression. */
sealed interface SelectExpression {
  /** A resource's name, or a value such as SLC3, 2000 or 2GB. */
  record Word(String text) implements SelectExpression {}

  /** An operator with one operand or two. */
  record Operation(String operator, List<SelectExpression> operands) implements SelectExpression {}

  /** Returns the expression as text, for a message. */
  static String format(SelectExpression expression) {
    if (expression instanceof Operation operation) {
      // A chain such as 1+1+1 is as deep as it is long, and a stream takes ten frames a level.
      List<SelectExpression> operands = operation.operands();
      String left = operands.size() == 1 ? "" : format(operands.get(0));
      return left + operation.operator() + format(operands.get(operands.size() - 1));
    }
    return ((Word) expression).text();
  }
}
