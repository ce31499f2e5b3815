package io.nightgrid.agent.platform.linux.confinement;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/**
 * One cgroup in one hierarchy, of version 1 or 2. A setting's file exists only where its controller
 * does, so the settings of both versions are simply all tried.
 */
record Cgroup(Path folder) {
  /** Twice what a link of 1 Gb carries, so that no checkpoint waits for the disk. */
  private static final long DISK_BYTES_PER_SECOND = 250_000_000;

  private static final long DISK_OPERATIONS_PER_SECOND = 5000;

  /** The limit on memory comes first, as version 1 wants that with swap to be no lower. */
  void limitMemory(long bytes) throws IOException {
    set("memory.max", bytes);
    set("memory.swap.max", 0);
    set("memory.oom.group", 1);
    set("memory.limit_in_bytes", bytes);
    set("memory.memsw.limit_in_bytes", bytes);
    set("memory.swappiness", 0);
  }

  boolean limitsMemory() {
    return has("memory.max") || has("memory.limit_in_bytes");
  }

  /** With the CPU controller on, a process's own priority counts only inside its cgroup. */
  void makeIdle() throws IOException {
    set("cpu.weight", 1);
    set("cpu.shares", 2);
    set("io.weight", 1);
  }

  /**
   * Caps reading and writing on each of the given disks. Weights and priorities do nothing on a
   * disk that has no I/O scheduler, as is usual for NVMe.
   */
  void limitDisks(List<String> devices) throws IOException {
    for (String device : devices) {
      set(
          "io.max",
          "%s rbps=%s wbps=%<s riops=%s wiops=%<s"
              .formatted(device, DISK_BYTES_PER_SECOND, DISK_OPERATIONS_PER_SECOND));
      for (String way : List.of("read", "write")) {
        set("blkio.throttle." + way + "_bps_device", device + " " + DISK_BYTES_PER_SECOND);
        set("blkio.throttle." + way + "_iops_device", device + " " + DISK_OPERATIONS_PER_SECOND);
      }
    }
  }

  /** Kills all at once where the kernel can. Dying takes CPU time, so the priority is restored. */
  void kill() throws IOException {
    set("cgroup.kill", 1);
    set("cpu.weight", 100);
    set("cpu.shares", 1024);
  }

  boolean ranOutOfMemory() throws IOException {
    return lines("memory.events").stream().anyMatch(line -> line.matches("oom [1-9]\\d*"))
        || lines("memory.oom_control").stream()
            .anyMatch(line -> line.matches("oom_kill [1-9]\\d*"));
  }

  Path membersFile() {
    return folder.resolve("cgroup.procs");
  }

  List<Long> members() throws IOException {
    return lines("cgroup.procs").stream().map(Long::valueOf).toList();
  }

  List<String> lines(String file) throws IOException {
    try {
      return Files.readAllLines(folder.resolve(file));
    } catch (IOException e) {
      if (has(file)) {
        throw e;
      }
      return List.of();
    }
  }

  void set(String file, Object value) throws IOException {
    if (has(file)) {
      Files.writeString(folder.resolve(file), value.toString(), StandardOpenOption.WRITE);
    }
  }

  private boolean has(String file) {
    return Files.exists(folder.resolve(file));
  }
}
