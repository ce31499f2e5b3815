package io.nightgrid.batch.process;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class UnixIdentityTest {
  @Test
  void idsAreThoseThatAChildProcessHas() {
    UnixIdentity self = UnixIdentity.current();

    assertThat(ProgramResult.run("sh", "-c", "id -u; id -g").output())
        .isEqualTo(self.user() + "\n" + self.group() + "\n");
  }

  @Test
  void umaskHasThreeOctalDigitsAndAnUnknownAccountHasNoGroups() {
    assertThat(UnixIdentity.umask()).matches("[0-7]{3}");
    assertThat(UnixIdentity.supplementalGroups())
        .doesNotContain(0L, (long) UnixIdentity.current().group());
    assertThat(new UnixIdentity(1_999_999_999, 1).accountGroups()).isEmpty();
  }
}
