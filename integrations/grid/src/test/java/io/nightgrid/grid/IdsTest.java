package io.nightgrid.grid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class IdsTest {
  @Test
  void idsAreThoseThatAChildProcessHas() {
    Ids self = Ids.current();

    assertThat(Program.run(List.of("sh", "-c", "id -u; id -g"), "").output())
        .isEqualTo(self.user() + "\n" + self.group() + "\n");
  }

  @Test
  void umaskHasThreeOctalDigitsAndAnUnknownAccountHasNoGroups() {
    assertThat(Ids.umask()).matches("[0-7]{3}");
    assertThat(Ids.supplementalGroups()).doesNotContain(0L, (long) Ids.current().group());
    assertThat(new Ids(1_999_999_999, 1).accountGroups()).isEmpty();
  }
}
