package io.nightgrid.cli.job;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobNameSanitizerTest {
  @ParameterizedTest
  @CsvSource({
    "Front_Offset, front-offset",
    "Tür links (Stoß), tur-links-stoss",
    "t1.5_mm, t1.5-mm",
    "--all, all",
    "dynajob.nightgrid.io/side, side",
    "dj/SIDE, side"
  })
  void nameWorksAsItIsTyped(String typed, String name) {
    assertThat(JobNameSanitizer.fromArgument(typed)).isEqualTo(name);
  }

  @Test
  void namesThatLoseLettersStayApart() {
    assertThat(JobNameSanitizer.sanitize("前面")).isNotEqualTo(JobNameSanitizer.sanitize("側面"));
    assertThat(JobNameSanitizer.sanitize("angle+30")).isEqualTo("angle-plus-30");
    assertThat(JobNameSanitizer.sanitize("x".repeat(70) + "1"))
        .isNotEqualTo(JobNameSanitizer.sanitize("x".repeat(70) + "2"));
  }

  @Property(seed = "7", tries = 500)
  void anyTextGivesALegalNameThatIsFoundAgain(
      @ForAll @StringLength(max = 90) @Chars({'a', 'Z', '7', '.', '-', '_', ' ', 'é', '前', '\n'})
          String text) {
    String name = JobNameSanitizer.sanitize(text);

    assertThat(name)
        .hasSizeLessThanOrEqualTo(63)
        .matches("[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*");
    assertThat(JobNameSanitizer.fromArgument(name)).isEqualTo(name);
    assertThat(JobNameSanitizer.sanitize(name)).isEqualTo(name);
  }
}
