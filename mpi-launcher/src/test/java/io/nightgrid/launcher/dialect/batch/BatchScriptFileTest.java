package io.nightgrid.launcher.dialect.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class BatchScriptFileTest {
  private static final String CLEAN = "#! /bin/tcsh -f\n# gr\u00f6ber\necho ok\n";

  @Test
  void scriptAsAnEditorSavesItIsTheCleanOne() {
    String mark = "\u00ef\u00bb\u00bf";
    for (String saved :
        List.of(
            CLEAN, mark + CLEAN, "\n \n" + CLEAN, (mark + "\n" + CLEAN).replace("\n", "\r\n"))) {
      assertThat(BatchScriptFile.of(saved).bytes()).isEqualTo(CLEAN);
    }
    assertThat(BatchScriptFile.of(CLEAN).interpreter()).contains("/bin/tcsh");
  }

  @Test
  void carriageReturnsInAUnixScriptAreData() {
    for (String script : List.of("cat <<E\nrow\r\nE\n\u00ff\0", "\necho\r\n", "echo", "")) {
      assertThat(BatchScriptFile.of(script).bytes()).isEqualTo(script);
      assertThat(BatchScriptFile.of(script).interpreter()).isEmpty();
    }
  }
}
