package io.nightgrid.launcher.checkpoint;

import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;

/** One host's place in one attempt. */
public record Seat(int attempt, int host, int firstRank, int ranks) {
  public static Seat of(RunOrder order) {
    int host = order.target().hostIndex();
    int before =
        order.gang().members().stream().limit(host).mapToInt(GangOrder.Member::ranks).sum();
    return new Seat(order.job().attempt(), host, before, order.member().ranks());
  }

  boolean runs(int rank) {
    return rank >= firstRank && rank < firstRank + ranks;
  }

  boolean needs(StoredFile file) {
    return switch (file.role()) {
      case INPUT -> true;
      case KEPT -> false;
      case OUTPUT, DUMP -> file.isForEveryRank() || runs(file.rank());
    };
  }
}
