package io.nightgrid.agent.platform.linux.systemd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The commands are noted, and not run. */
class WakeAlarmTest {
  private static final Instant OPENS = Instant.parse("2027-03-02T19:00:00Z");
  private static final Instant EARLIER = OPENS.minusSeconds(3600);

  private final List<String> commands = new ArrayList<>();
  private boolean refused;
  private final WakeAlarm alarm = new WakeAlarm(this::run);

  @Test
  void earlierAgentsTimerIsStoppedAndEachAlarmIsSetOnce() throws IOException {
    alarm.set(null, EARLIER);
    alarm.set(null, EARLIER);
    alarm.set(OPENS, EARLIER);
    alarm.set(OPENS, EARLIER);
    alarm.set(null, EARLIER);

    assertThat(commands).hasSize(3);
    assertThat(commands.get(1)).contains("=2027-03-02 19:00:00 UTC", "WakeSystem=true");
    assertThat(List.of(commands.get(0), commands.get(2)))
        .allMatch(command -> command.endsWith("stop nightgrid-wake.timer"));
    assertThat(alarm.isDue(OPENS)).isFalse();
  }

  @Test
  void alarmExplainsOnlyAWakeAtItsTimeEvenOnceItIsRemoved() throws IOException {
    alarm.set(OPENS, EARLIER);
    assertThat(alarm.isDue(OPENS.minusSeconds(300))).isFalse();
    alarm.set(null, OPENS.plusSeconds(4));
    assertThat(alarm.isDue(OPENS.plusSeconds(5))).isTrue();
    assertThat(alarm.isDue(OPENS.plusSeconds(300))).isFalse();
  }

  @Test
  void alarmThatWasRefusedIsTriedAgain() throws IOException {
    refused = true;
    assertThatThrownBy(() -> alarm.set(OPENS, EARLIER)).hasMessage("Access denied");
    assertThat(alarm.isDue(OPENS)).isFalse();
    refused = false;
    alarm.set(OPENS, EARLIER);
    assertThat(alarm.isDue(OPENS)).isTrue();
  }

  private void run(String... argv) throws IOException {
    if (refused) {
      throw new IOException("Access denied");
    }
    commands.add(String.join(" ", argv));
  }
}
