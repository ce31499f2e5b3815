package io.nightgrid.storage.store;

import java.io.IOException;
import java.util.List;

/** The stores of all jobs in one folder, each under its job's uid. */
public interface JobStoreCatalog {

  /** Returns the job folder's path or URL. */
  String location();

  /** Returns the uids of the stores that the caller may read. */
  List<String> uids() throws IOException;

  JobStore storeOf(String uid);

  long bytesOf(String uid) throws IOException;

  /** Removes a whole store. A removal that is cut off can be repeated. */
  default void remove(String uid) throws IOException {
    RetiredStoreMarker.deleteAllObjects(storeOf(uid));
  }

  /**
   * Returns this catalog, and those of a random choice of the folders beside this one.
   *
   * @param uid a store of this folder; where stores have owners, the catalogs show only its owner's
   */
  List<JobStoreCatalog> withNeighbors(String uid, int most) throws IOException;
}
