package io.nightgrid.cli.desktops;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.cli.inventory.SampleSite;
import io.nightgrid.cli.inventory.SiteInventory;
import org.junit.jupiter.api.Test;

class DesktopTableTest {
  private final SiteInventory site = SampleSite.inventory("");

  @Test
  void eachDesktopHasItsStateAndJob() {
    assertThat(
            SampleSite.printed(out -> DesktopTable.read(site, "", null, false).print(out, false)))
        .isEqualTo(
            """
            NAME POOL STATE REASON CORES JOB
            ws-1 studio Busy - 4 crash/front
            ws-2 studio Idle - 4 -
            ws-3 studio Spare - 4 -
            ws-4 studio Unavailable OwnerActive 4 -
            ws-5 studio Lost - 0 -
            """);
  }

  @Test
  void excludedOnesShowTheirAgentsWordsAsText() {
    assertThat(
            SampleSite.printed(out -> DesktopTable.read(site, "", "Studio", true).print(out, true)))
        .hasLineCount(3)
        .contains("\\u001b[2J");
  }

  @Test
  void unknownPoolIsAnErrorAndNoEmptyTable() {
    assertThatThrownBy(() -> DesktopTable.read(site, "", "stduio", false))
        .hasMessageContaining("no DesktopPool stduio");
  }
}
