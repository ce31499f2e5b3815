package io.nightgrid.batch.slurm;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Submits scripts to a real slurmctld as held jobs. The daemon has a network and process ids of its
 * own, so nothing else can reach it, and it ends with the submissions.
 */
final class RealSbatch {
  /** The user of the namespace. slurmctld can't drop root's groups in one. */
  static final String USER = "nobody";

  private static final String SUBMIT_ALL =
      """
      test -x "$1/usr/bin/sbatch" || { echo "Slurm is missing. Run hack/setup launcher."; exit 1; }
      plugins=$(echo "$1"/usr/lib/*/slurm-wlm)
      export LD_LIBRARY_PATH="$plugins" SLURM_CONF="$PWD/slurm.conf"
      PATH="$1/usr/bin:$PATH:/usr/sbin:/sbin"
      mkdir state
      cat >slurm.conf <<END
      ClusterName=test
      SlurmctldHost=localhost(127.0.0.1)
      SlurmUser=nobody
      AuthType=auth/none
      CredType=cred/none
      MailProg=/bin/true
      PlugStackConfig=/dev/null
      PluginDir=$plugins
      StateSaveLocation=$PWD/state
      SlurmctldPidFile=$PWD/state/pid
      SelectType=select/cons_tres
      SelectTypeParameters=CR_CPU_Memory
      NodeName=n[1-16] NodeAddr=127.0.0.[101-116] CPUs=64 RealMemory=1000000
      PartitionName=main Nodes=ALL Default=YES
      END
      ip link set lo up
      # Slurm resolves no address on a machine that has only 127.0.0.1.
      ip address add 127.0.0.2/8 dev lo
      "$(ls "$1"/usr/sbin/slurmctld* | head -n 1)" -D -c -i &
      until scontrol ping | grep -q UP; do kill -0 $!; sleep 0.1; done
      for script in *.sh; do
        if id=$(sbatch --hold --parsable "$script"); then
          scontrol --oneliner show job "$id" >"$script.job"
          if grep -q ArrayTaskId "$script.job"; then
            scontrol --oneliner show job "${id}_3" >"$script.element"
          fi
        fi
      done
      """;

  private RealSbatch() {}

  /** Submits each {@code *.sh} in a folder. An array must have the index 3. */
  static void submitAll(Path folder) throws IOException, InterruptedException {
    Path slurm = Path.of(System.getProperty("nightgrid.checkout"), ".tools", "slurm");
    Path log = folder.resolve("log");
    var builder =
        new ProcessBuilder(
            "unshare",
            "--map-user=65534",
            "--map-group=65534",
            "--keep-caps",
            "--net",
            "--pid",
            "--kill-child",
            "sh",
            "-ec",
            SUBMIT_ALL,
            "sh",
            slurm.toString());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    Process process =
        builder
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      boolean succeeded = process.waitFor(2, MINUTES) && process.exitValue() == 0;
      assertThat(succeeded).as(Files.readString(log)).isTrue();
    } finally {
      process.destroyForcibly();
    }
  }

  /** Returns what scontrol shows of a script's job, which is nothing if sbatch has refused it. */
  static Map<String, String> job(Path script) throws IOException {
    return fields(Path.of(script + ".job"));
  }

  static Map<String, String> elementThree(Path script) throws IOException {
    return fields(Path.of(script + ".element"));
  }

  private static Map<String, String> fields(Path file) throws IOException {
    var fields = new HashMap<String, String>();
    if (Files.exists(file)) {
      for (String field : Files.readString(file).split(" (?=[A-Z][\\w/:]*=)", -1)) {
        String[] parts = field.strip().split("=", 2);
        fields.put(parts[0], parts[1]);
      }
    }
    return fields;
  }
}
