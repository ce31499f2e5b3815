package io.nightgrid.cli.storage;

import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.transfer.TransferListener;
import java.util.List;
import java.util.Locale;

/** Shows a transfer on a progress bar. */
public record TransferProgressBar(ProgressBar bar, String label) implements TransferListener {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB");

  @Override
  public void onProgress(long done, long total) {
    int unit = 0;
    double size = 1024;
    while (unit < UNITS.size() - 1 && total >= 1024 * size) {
      unit++;
      size *= 1024;
    }
    String amounts = String.format(Locale.ROOT, "%.1f of %.1f", done / size, total / size);
    bar.show(done, total, label + ", " + amounts + " " + UNITS.get(unit));
  }

  @Override
  public void onWarning(String message) {
    bar.note(message);
  }
}
