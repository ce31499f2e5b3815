package io.nightgrid.cli.transfer;

import java.util.ArrayList;
import java.util.List;

/** Remembers the last that a transfer has reported. */
final class RecordingTransferListener implements TransferListener {
  long done;
  long total;
  final List<String> notes = new ArrayList<>();

  @Override
  public void onProgress(long done, long total) {
    this.done = done;
    this.total = total;
  }

  @Override
  public void onWarning(String words) {
    notes.add(words);
  }
}
