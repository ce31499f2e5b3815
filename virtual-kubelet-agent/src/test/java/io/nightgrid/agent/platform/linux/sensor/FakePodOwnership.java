package io.nightgrid.agent.platform.linux.sensor;

import java.nio.file.Path;
import java.util.List;

/** Pods that own every process or none, and run as every user or none. */
record FakePodOwnership(boolean everything, boolean everybody, List<Path> scratchFolders)
    implements PodActivityFilter {
  static final FakePodOwnership NONE = new FakePodOwnership(false, false, List.of());
  static final FakePodOwnership SAME_USER = new FakePodOwnership(false, true, List.of());
  static final FakePodOwnership ALL = new FakePodOwnership(true, true, List.of());

  @Override
  public boolean ownsProcess(long pid) {
    return everything;
  }

  @Override
  public boolean runsAs(long user) {
    return everybody;
  }

  @Override
  public boolean holdsOpen(Path file) {
    return everything;
  }
}
