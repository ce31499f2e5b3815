package io.nightgrid.launcher.dialect.factory;

import io.nightgrid.launcher.dialect.Dialect;
import io.nightgrid.launcher.dialect.RunDirectoryLayout;
import io.nightgrid.launcher.dialect.batch.BatchDialect;
import io.nightgrid.launcher.dialect.command.CommandDialect;
import io.nightgrid.launcher.dialect.custom.CustomDialectDriver;
import io.nightgrid.launcher.dialect.lammps.LammpsDialect;
import io.nightgrid.launcher.dialect.lsdyna.LsDynaDialect;
import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.CustomDialectOrder;
import io.nightgrid.protocol.order.RunOrder;
import io.nightgrid.storage.job.JobSetupException;

/** Chooses the dialect for a run order. A new built-in dialect is added here. */
public final class DialectFactory {
  private DialectFactory() {}

  public static Dialect create(RunOrder order, RunDirectoryLayout layout) throws JobSetupException {
    CommandOrder batch = order.job().command();
    if (batch != null) {
      return new BatchDialect(order, batch, layout.root());
    }
    CustomDialectOrder custom = order.solver().custom();
    if (custom != null) {
      return new CustomDialectDriver(order, custom, layout);
    }
    return switch (order.solver().dialect()) {
      case "LsDyna" -> new LsDynaDialect(order, layout);
      case "Lammps" -> new LammpsDialect(order, layout);
      case "Command" -> new CommandDialect(order.job(), layout);
      default ->
          throw new JobSetupException(
              ("Solver %s has the dialect %s, which this launcher lacks. Use LsDyna, Lammps,"
                      + " Command or Custom.")
                  .formatted(order.solver().name(), order.solver().dialect()));
    };
  }
}
