package io.nightgrid.cli.pools;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.cli.inventory.SampleSite;
import org.junit.jupiter.api.Test;

class PoolTableTest {
  @Test
  void poolShowsItsNextEdgeAndWhyDesktopsAreExcluded() {
    PoolTable pools = PoolTable.read(SampleSite.inventory(""));

    assertThat(SampleSite.printed(out -> pools.print(out, SampleSite.NOW)))
        .isEqualTo(
            """
            NAME WINDOW STATE NEXT SIZE DESKTOPS FIT OPEN BUSY EXCLUDED
            studio nights WindowOpen closes in 4h 2 5 3 2 1 1 Lost, 1 OwnerActive
            unseen nights - - all 0 0 0 0 -
            """);
  }
}
