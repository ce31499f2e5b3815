package io.nightgrid.e2e.soak.workload;

import io.nightgrid.e2e.fixtures.GromacsWaterBox;
import java.util.List;
import java.util.Locale;

/**
 * The kinds of job in the soak test, as the shell text that an engineer would type. It runs in the
 * job's folder, and {@code NAME} holds the job's name.
 */
public enum SoakWorkload {
  /** LAMMPS with loops and pauses, from a manifest. */
  IMPACT(
      "cp \"$CHECKOUT/examples/impact/in.impact\" .",
      "sed -i 's/set 3.0 /set 3.1 /' in.impact",
      """
          kubectl apply --filename=- <<END
          apiVersion: nightgrid.io/v1alpha1
          kind: DynaJob
          metadata: {name: $NAME}
          spec:
            storage: {path: $PWD}
            input: in.impact
            runAs: {user: $(id -u), group: $(id -g)}
            umask: "$(umask)"
            ranks: 4
            args: [-var, chunks, "12", -var, pace, "1"]
            checkpoint: {every: 3s}
          END
          """,
      "mpirun -np 4 lmp -in in.impact -var chunks 12"),

  /** The stand-in for LS-DYNA, whose dump lies on two desktops. */
  LS_DYNA(
      Text.DECK,
      Text.EDIT_DECK,
      "submit main.k --solver stand-in --ranks 4 --hosts desktops",
      "mpirun -np 4 mppdyna i=main.k"),

  /** A water box, with a rank on each of two desktops. */
  GROMACS(
      new GromacsWaterBox("4 2.1 2.1", 4000, "reaction-field").script("start.gro"),
      "sed -i s/ld-seed=7/ld-seed=8/ md.mdp && gmx -quiet -nobackup grompp -c start.gro -f md.mdp -o md.tpr",
      "submit md.tpr --solver gromacs --ranks 2 --hosts desktops --memory-per-rank 5Gi -- -reprod",
      "OMP_NUM_THREADS=1 mpirun -np 2 gmx_mpi mdrun -deffnm md -reprod"),

  /** One of LAMMPS's own examples, unedited. */
  CRACK(
      "cp /usr/share/lammps/examples/crack/in.crack .",
      "sed -i 's/0.0 0.3 0.0/0.0 0.6 0.0/' in.crack",
      "submit in.crack --ranks 2",
      "mpirun -np 2 lmp -in in.crack"),

  /** A script that saves its own state, and whose output is large enough to be sent in pieces. */
  SCRIPT(
      """
      cat >rows.sh <<'END'
      trap 'stop=1' USR1
      printf script >/proc/$$/comm
      step=0
      [ ! -e step ] || read -r step <step
      while [ $step -lt 40 ] && [ -z "$stop" ]; do
        step=$((step + 1)) row=0
        while [ $((row += 1)) -le 100 ]; do printf '%01000d\\n' $((step * row * 7)); done >>rows
        sleep 0.3
      done
      echo $step >step
      END
      """,
      "sed -i 's/row . 7/row * 8/' rows.sh",
      "submit rows.sh --solver shell --ranks 1 --checkpoint-signal USR1",
      "sed /sleep/d rows.sh | sh"),

  /** A run of the stand-in, and a script that waits for it and reads its results. */
  CHAIN(
      Text.DECK
          + """
          cat >sum.sh <<'END'
          printf script >/proc/$$/comm
          cat results/*/d3plot | cksum >sum
          sleep 3
          END
          """,
      Text.EDIT_DECK,
      "submit main.k --solver stand-in --ranks 2",
      "mpirun -np 2 mppdyna i=main.k") {
    @Override
    List<Step> steps() {
      String submit =
          "submit sum.sh --solver shell --ranks 1 --run-time 10s --after $PREVIOUS --include results/$PREVIOUS";
      return List.of(super.steps().get(0), new Step(submit, "cksum <$PREVIOUS/d3plot >sum"));
    }
  },

  /** A batch script that waits in Slurm, where the bridge finds it. */
  SLURM(
      Text.DECK
          + """
          cat >job.sh <<'END'
          #!/bin/sh -e
          #SBATCH --ntasks=4 --time=2:00:00
          nightgrid run mpirun -np 4 mppdyna i=main.k
          cksum d3plot >>ends
          END
          """,
      Text.EDIT_DECK,
      "sbatch --parsable --job-name=$NAME job.sh",
      "mpirun -np 4 mppdyna i=main.k && cksum d3plot >ends");

  private final String writeInputs;
  private final String edit;
  private final String submit;
  private final String runPlainly;

  SoakWorkload(String writeInputs, String edit, String submit, String runPlainly) {
    this.writeInputs = writeInputs;
    this.edit = edit;
    this.submit = submit;
    this.runPlainly = runPlainly;
  }

  String writeInputs() {
    return writeInputs;
  }

  /** Returns a change to the inputs that would change the results. */
  String edit() {
    return edit;
  }

  List<Step> steps() {
    return List.of(new Step(submit, runPlainly));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /**
   * One job of the workload.
   *
   * @param submit may use the name of the job before, in {@code PREVIOUS}
   * @param runPlainly makes the same outputs without Nightgrid; {@code PREVIOUS} is the folder of
   *     the run before
   */
  record Step(String submit, String runPlainly) {}

  private static final class Text {
    static final String DECK =
        "printf '%s\\n' '*KEYWORD' '*CONTROL_TERMINATION' 0.5 '*DATABASE_GLSTAT' 0.03 '*MAT' 7 '*END' >main.k\n";
    static final String EDIT_DECK = "sed -i 's/^7$/8/' main.k";
  }
}
