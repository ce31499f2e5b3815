package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where a batch job's files are on a host.
 *
 * @param jobName stands for %J in the paths that the job gives
 * @param folder the job's, which every host sees
 * @param root the run directory, whose files are saved
 * @param savesItself whether a working directory in scratch is part of the job's checkpoints
 */
record BatchFileLayout(
    CommandOrder command, String jobName, Path folder, Path root, boolean savesItself) {
  static final String WORK = "work";
  static final Path DEV_NULL = Path.of("/dev/null");

  Path launcherFolder() {
    return root.resolveSibling("batch");
  }

  Path scratch() {
    return FileSystemUtil.parentOf(root);
  }

  Path commandFolder() {
    return launcherFolder().resolve("bin");
  }

  Path hostFile() {
    return launcherFolder().resolve("hosts");
  }

  boolean isSlurm() {
    return command.batchSystem() == CommandOrder.BatchSystem.SLURM;
  }

  Path proxy() {
    return launcherFolder().resolve("proxy");
  }

  Path workDir() {
    String given = command.workingDirectory();
    return given == null ? (savesItself ? root : launcherFolder()).resolve(WORK) : inFolder(given);
  }

  Path inFolder(String path) {
    return folder.resolve(path.replace("%J", jobName));
  }

  Path inWorkDir(String path) {
    return workDir().resolve(path.replace("%J", jobName));
  }

  boolean streamsShareAFile() {
    CommandOrder.Stream out = command.stdout();
    CommandOrder.Stream err = command.stderr();
    return out != null
        && err != null
        && inFolder(out.path()).normalize().equals(inFolder(err.path()).normalize());
  }

  static String outputName(int index) {
    return "output-" + index;
  }

  /** Returns where each file or folder of the run directory goes in the end, by its name there. */
  Map<String, Destination> destinations() {
    var all = new LinkedHashMap<String, Destination>();
    for (int index = 0; index < command.stageOut().size(); index++) {
      CommandOrder.Transfer transfer = command.stageOut().get(index);
      all.put(outputName(index), new Destination(inFolder(transfer.to()), transfer.append()));
    }
    return all;
  }

  /** A place that the job has named for an output. */
  record Destination(Path path, boolean append) {}
}
