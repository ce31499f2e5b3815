package io.nightgrid.launcher.dialect.batch;

import io.nightgrid.launcher.mpi.MpiRemoteShell;
import io.nightgrid.storage.files.UnixFileMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Writes the commands of a job's batch system to a folder that is first on the script's PATH. */
record BatchCommandInstaller(BatchFileLayout layout) {
  /** Node lists are never abbreviated here, so commas are all that must be undone. */
  private static final String SCONTROL =
      """
      #!/bin/sh
      case "$1 $2" in
        'show hostname' | 'show hostnames') echo "${3:-$SLURM_JOB_NODELIST}" | command -p tr , '\\n' ;;
        *) echo "scontrol: error: Nightgrid's scontrol has only 'show hostnames'." >&2; exit 1 ;;
      esac
      """;

  /** Bash reads this after its login files, some of which set the PATH anew. */
  private static final String BASH_ENV =
      """
      if shopt -q login_shell; then PATH=$NIGHTGRID_SCRATCH/batch/bin:$PATH; fi
      if [ -r "${NIGHTGRID_BASH_ENV-}" ]; then . "$NIGHTGRID_BASH_ENV"; fi
      """;

  void install() throws IOException {
    Path folder = Files.createDirectories(layout.commandFolder());
    Files.writeString(layout.launcherFolder().resolve("bash-env"), BASH_ENV);
    for (String name : layout.isSlurm() ? List.of("srun") : List.of("blaunch", "mpirun.lsf")) {
      MpiRemoteShell.installCommand(layout.scratch(), folder.resolve(name));
    }
    if (layout.isSlurm()) {
      UnixFileMode.set(
          Files.writeString(folder.resolve("scontrol"), SCONTROL), UnixFileMode.OWNER_ALL);
    }
  }

  /** Changes a script's variables so that {@code #!/bin/bash -l} finds the commands too. */
  static void keepOnPath(Map<String, String> variables) {
    String earlier = variables.put("BASH_ENV", "$NIGHTGRID_SCRATCH/batch/bash-env");
    if (earlier != null) {
      variables.put("NIGHTGRID_BASH_ENV", earlier);
    }
  }
}
