package io.nightgrid.protocol.metadata;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;

/** What jobs have found a host to lack: the annotation {@link NodeMetadataKeys#FAULTS}. */
public record NodeFaults(int version, List<Entry> faults) {
  public static final int VERSION = 1;

  public NodeFaults {
    faults = List.copyOf(faults);
  }

  public static NodeFaults parse(String json) throws WireFormatException {
    return VersionedJson.read(json, NodeFaults.class, VERSION);
  }

  /**
   * One thing that the host lacks.
   *
   * @param kind Folder, FileServer, JobFiles, Solver or Launcher
   * @param lacks a phrase such as "a folder in /proj", which names no project and no user
   * @param retryAt from when a job that needs it is given the host again, which may be past
   */
  public record Entry(String kind, String lacks, Instant retryAt) {}
}
