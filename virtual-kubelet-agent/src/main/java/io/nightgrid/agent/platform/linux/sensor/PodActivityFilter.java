package io.nightgrid.agent.platform.linux.sensor;

import java.nio.file.Path;
import java.util.List;

/** Lets sensors tell what the pods do from what the owner does. Safe on any thread. */
public interface PodActivityFilter {
  boolean ownsProcess(long pid);

  /** Says whether a pod now runs as this user. */
  boolean runsAs(long user);

  /** Says whether a process of a pod has the file open. */
  boolean holdsOpen(Path file);

  /** Returns the scratch folders that now exist. */
  List<Path> scratchFolders();
}
