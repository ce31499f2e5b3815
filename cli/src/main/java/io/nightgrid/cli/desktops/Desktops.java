package io.nightgrid.cli.desktops;

import io.nightgrid.cli.inventory.Inventory;
import io.nightgrid.cli.inventory.Machine;
import io.nightgrid.cli.inventory.Pool;
import io.nightgrid.cli.shell.Colour;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Table;
import io.nightgrid.cli.shell.Terminal;
import io.nightgrid.core.model.Words;
import io.nightgrid.core.scheduling.DesktopState;
import io.nightgrid.protocol.report.HostReport;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The table of desktops, from their Nodes and the jobs' statuses. */
record Desktops(List<Row> rows) {
  private static final List<String> HEADERS =
      List.of("NAME", "POOL", "STATE", "REASON", "CORES", "JOB", "TYPE", "FACTOR", "OS", "MESSAGE");
  private static final int NARROW = 6;

  static Desktops read(
      Inventory inventory, String selector, @Nullable String typedPool, boolean onlyExcluded) {
    Map<String, Boolean> lending =
        inventory.pools().stream().collect(Collectors.toMap(Pool::name, Pool::lending));
    String pool = typedPool == null ? null : typedPool.toLowerCase(Locale.ROOT).replace('_', '-');
    if (pool != null && !lending.containsKey(pool)) {
      throw new CommandException(
          Exit.REFUSED,
          "There is no DesktopPool %s. The pools are: %s."
              .formatted(pool, String.join(", ", new TreeSet<>(lending.keySet()))));
    }
    var jobs = new HashMap<String, String>();
    inventory
        .jobs()
        .forEach(job -> job.ranksByHost().keySet().forEach(host -> jobs.put(host, job.name())));
    return new Desktops(
        inventory.machines(selector).stream()
            .filter(machine -> machine.isDesktop() && (pool == null || machine.pool().equals(pool)))
            .map(
                machine ->
                    Row.of(
                        machine,
                        lending.getOrDefault(machine.pool(), false),
                        jobs.getOrDefault(machine.name(), "")))
            .filter(row -> row.excluded() || !onlyExcluded)
            .toList());
  }

  void print(Terminal out, boolean wide) {
    if (rows.isEmpty()) {
      out.line("No desktops found.");
      return;
    }
    int columns = wide ? HEADERS.size() : NARROW;
    var table = new Table(HEADERS.subList(0, columns));
    rows.forEach(row -> table.row(row.cells().subList(0, columns)));
    table.tint("STATE", Desktops::colour).print(out);
  }

  private static Colour colour(String state) {
    return switch (state) {
      case "Busy" -> Colour.GREEN;
      case "Lost" -> Colour.RED;
      case "Cordoned", "Held", "Unavailable" -> Colour.YELLOW;
      default -> Colour.PLAIN;
    };
  }

  /** One desktop, as {@code -o json} prints it. */
  record Row(
      String name,
      String pool,
      String state,
      boolean excluded,
      String reason,
      int cores,
      String job,
      String machineType,
      @Nullable Double cpuFactor,
      String os,
      String message) {

    static Row of(Machine machine, boolean lending, String job) {
      DesktopState state = machine.state(lending, !job.isEmpty());
      Optional<HostReport> report = machine.report();
      return new Row(
          machine.name(),
          machine.pool(),
          Words.of(state),
          !state.fit(),
          state == DesktopState.UNAVAILABLE ? machine.objection() : "",
          machine.cores(),
          job,
          report.map(HostReport::machineType).orElse(""),
          report.map(HostReport::cpuFactor).orElse(null),
          report.map(HostReport::os).orElse(""),
          machine.message());
    }

    List<Object> cells() {
      Object factor = cpuFactor == null ? "" : cpuFactor;
      return List.of(name, pool, state, reason, cores, job, machineType, factor, os, message);
    }
  }
}
