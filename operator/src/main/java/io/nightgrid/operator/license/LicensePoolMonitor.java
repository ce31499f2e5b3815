package io.nightgrid.operator.license;

import static java.util.Objects.requireNonNull;

import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.operator.concurrent.BackgroundTimer;
import io.nightgrid.operator.concurrent.ReplanSignal;
import io.nightgrid.operator.config.OperatorSettings;
import io.nightgrid.scheduler.model.site.LicensePool;
import jakarta.inject.Singleton;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jboss.logging.Logger;

/** Polls the license pools that Solvers name, on threads other than the planner's. */
@Singleton
public final class LicensePoolMonitor {
  private static final Logger LOG = Logger.getLogger(LicensePoolMonitor.class);
  private static final Duration COMMAND_TIMEOUT = Duration.ofSeconds(20);

  private final OperatorSettings settings;
  private final ReplanSignal replan;
  private final Clock clock;
  private final BackgroundTimer timer = new BackgroundTimer("licenses", 4);
  private final Map<List<String>, Watch> watches = new HashMap<>();

  LicensePoolMonitor(OperatorSettings settings, ReplanSignal replan, Clock clock) {
    this.settings = settings;
    this.replan = replan;
    this.clock = clock;
  }

  public void stop() {
    timer.stop();
  }

  /**
   * Returns the pools by name. Where Solvers disagree, the smallest total holds, and the command of
   * the first by name. For the planner's thread only.
   */
  public Map<String, LicensePool> of(List<Solver> solvers) {
    var totals = new HashMap<String, Integer>();
    var commands = new HashMap<String, List<String>>();
    Comparator<Solver> byName = Comparator.comparing(solver -> solver.getMetadata().getName());
    for (Solver solver : solvers.stream().sorted(byName).toList()) {
      var licenses = solver.getSpec().licenses();
      if (licenses != null && licenses.total() != null) {
        totals.merge(licenses.pool(), licenses.total(), Math::min);
      }
      if (licenses != null && licenses.command() != null) {
        commands.putIfAbsent(licenses.pool(), licenses.command());
      }
    }
    List.copyOf(watches.keySet()).stream()
        .filter(command -> !commands.containsValue(command))
        .forEach(unused -> requireNonNull(watches.remove(unused)).cancel.run());

    var pools = new HashMap<String, LicensePool>();
    totals.forEach((name, total) -> pools.put(name, new LicensePool(total, null, null)));
    commands.forEach(
        (name, command) -> {
          LicensePool told = watches.computeIfAbsent(command, Watch::new).latest;
          pools.put(name, new LicensePool(totals.get(name), told.reading(), told.problem()));
        });
    return pools;
  }

  private final class Watch {
    private volatile LicensePool latest =
        new LicensePool(null, null, "Its command has not answered yet.");
    private final Runnable cancel;

    Watch(List<String> command) {
      cancel = timer.repeat(() -> query(command), Duration.ZERO, settings.licenseInterval());
    }

    private void query(List<String> command) {
      Instant began = clock.instant();
      try {
        int free =
            LicenseQueryCommand.freeSeats(settings.licenseCommands(), command, COMMAND_TIMEOUT);
        latest = new LicensePool(null, new LicensePool.Reading(free, began), null);
      } catch (IOException e) {
        String problem = e.getMessage() + " Ask an administrator to check spec.licenses.command.";
        if (!problem.equals(latest.problem())) {
          LOG.warn(problem);
        }
        latest = new LicensePool(null, null, problem);
      } catch (InterruptedException stopped) {
        Thread.currentThread().interrupt();
      }
      replan.signal();
    }
  }
}
