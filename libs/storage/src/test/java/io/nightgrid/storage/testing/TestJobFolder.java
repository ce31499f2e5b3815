package io.nightgrid.storage.testing;

import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.util.List;

/** A job's folder as its user handles it. Names are relative to the folder. */
public interface TestJobFolder {
  JobOrder.Storage where();

  void write(String name, String text) throws IOException;

  String read(String name) throws IOException;

  List<String> list(String folder) throws IOException;

  /** Publishes a result in the first stored format, which has no owner in the ledger. */
  void publishAsVersionOne(String uid, String name, String text) throws IOException;
}
