package io.nightgrid.agent.sensing;

import java.nio.file.Path;
import java.util.List;

/** Pods that own every process or none, and run as every user or none. */
record Work(boolean everything, boolean everybody, List<Path> folders) implements OwnWork {
  static final Work NONE = new Work(false, false, List.of());
  static final Work SAME_USER = new Work(false, true, List.of());
  static final Work ALL = new Work(true, true, List.of());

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
