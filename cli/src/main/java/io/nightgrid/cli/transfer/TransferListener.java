package io.nightgrid.cli.transfer;

/** Receives the progress of a download or an upload. */
public interface TransferListener {
  /** Says how many of how many bytes have been moved, counting those of an earlier try. */
  void onProgress(long done, long total);

  /** Passes on a remark that doesn't stop the transfer. */
  void onWarning(String message);
}
