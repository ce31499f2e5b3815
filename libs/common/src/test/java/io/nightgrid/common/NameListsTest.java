package io.nightgrid.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NameListsTest {
  @Test
  void namesUpToTheLimitAreAllShown() {
    assertThat(NameLists.abridge(List.of("a", "b"), 2)).isEqualTo("a, b");
  }

  @Test
  void namesPastTheFifthAreCounted() {
    assertThat(NameLists.abridge(List.of("a", "b", "c", "d", "e", "f", "g")))
        .isEqualTo("a, b, c, d, e and 2 more");
  }
}
