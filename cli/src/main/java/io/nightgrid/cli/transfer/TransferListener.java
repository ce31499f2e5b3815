package io.nightgrid.cli.transfer;

/** Is told how a transfer goes. */
public interface TransferListener {
  /** Says how many of how many bytes have been moved, counting those of an earlier try. */
  void onProgress(long done, long total);

  /** Passes on a remark that doesn't stop the transfer. */
  void onWarning(String message);
}
