package io.nightgrid.core.scheduling;

import static io.nightgrid.core.scheduling.Cluster.CLOSE;
import static io.nightgrid.core.scheduling.Cluster.NIGHT;
import static io.nightgrid.core.scheduling.DesktopState.BUSY;
import static io.nightgrid.core.scheduling.DesktopState.CLOSED;
import static io.nightgrid.core.scheduling.DesktopState.CORDONED;
import static io.nightgrid.core.scheduling.DesktopState.IDLE;
import static io.nightgrid.core.scheduling.DesktopState.SPARE;
import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.core.calendar.Outlook;
import io.nightgrid.core.model.Host;
import io.nightgrid.core.model.Pool;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

class LendingTest {
  private static final Predicate<Host> LAST_IS_BUSY = host -> host.name().equals("ws-4");

  private final Cluster cluster = new Cluster().desktops(4);

  @Test
  void everyFitDesktopIsOfferedButOnlySoManyMayBeTaken() {
    Lending.Offer offer = lending(2, Pool.Sizing.DEMAND, false).offer(LAST_IS_BUSY, Set.of("ws-2"));

    assertThat(offer.idle()).extracting(Host::name).containsExactly("ws-1", "ws-3");
    assertThat(offer.places()).isOne();
  }

  @Test
  void demandPoolOpensOnlyWhatJobsUseAndAFixedOneFillsUp() {
    assertThat(states(lending(3, Pool.Sizing.DEMAND, false), NIGHT, "ws-3"))
        .containsExactly(SPARE, SPARE, IDLE, BUSY);
    assertThat(states(lending(3, Pool.Sizing.FIXED, false), NIGHT, "ws-3"))
        .containsExactly(IDLE, SPARE, IDLE, BUSY);
  }

  @Test
  void pausedPoolIsClosedOnItsDesktopsToo() throws WireFormatException {
    Lending paused = lending(3, Pool.Sizing.FIXED, true);

    assertThat(states(paused, NIGHT)).containsOnly(CLOSED);
    assertThat(DesktopPolicy.parse(paused.policy()).spans()).isEmpty();
  }

  @Test
  void poolMadeSmallerKeepsItsBest() {
    assertThat(lending(2, Pool.Sizing.FIXED, false).staying(host -> true))
        .extracting(Host::name)
        .containsExactly("ws-1", "ws-2");
  }

  @Test
  void administratorsCordonHoldsThroughAPauseUntilTheWindowCloses() {
    cluster.host("ws-1", Host.Role.DESKTOP, "z4", 4, Map.of(Cordons.MARK, "true"));
    Lending lending = lending(3, Pool.Sizing.FIXED, false);

    assertThat(states(lending, NIGHT)).containsExactly(CORDONED, IDLE, IDLE, BUSY);
    assertThat(lending.offer(LAST_IS_BUSY, Set.of()).idle())
        .extracting(Host::name)
        .doesNotContain("ws-1");
    assertThat(states(lending(3, Pool.Sizing.FIXED, true), NIGHT)).startsWith(CORDONED);
    assertThat(states(lending, CLOSE)).containsOnly(CLOSED);
  }

  @Test
  void poolWithMoreLabelsComesFirstThenTheNameDecides() {
    var labels = Map.of("site", "annex", "floor", "2");
    cluster.host("ws-9", Host.Role.DESKTOP, "z4", 4, labels);
    List<Pool> pools =
        List.of(
            Cluster.pool("all", Map.of(), 9),
            Cluster.pool("c", labels, 9),
            Cluster.pool("b", labels, 9));

    assertThat(Lending.of(pools, Map.of(), List.copyOf(cluster.hosts.values())))
        .extracting(each -> each.pool().name() + "=" + each.members().size())
        .containsExactly("b=1", "c=0", "all=4");
  }

  private Lending lending(int size, Pool.Sizing sizing, boolean paused) {
    Pool plain = Cluster.pool("studio", Map.of(), size);
    var pool =
        new Pool(
            "studio", "nights", Map.of(), plain.criteria(), plain.rankBy(), size, sizing, paused);
    var windows = Map.of("nights", Outlook.of(cluster.windows.get("nights"), NIGHT));
    return Lending.of(List.of(pool), windows, List.copyOf(cluster.hosts.values())).get(0);
  }

  private static List<DesktopState> states(Lending lending, Instant now, String... taken) {
    return new TreeMap<>(lending.desktops(LAST_IS_BUSY, Set.of(taken), Set.of(), now))
        .values().stream().map(Plan.Desktop::state).toList();
  }
}
