package io.nightgrid.batch.slurm;

import static io.nightgrid.batch.model.CommonMessages.CANNOT_HONOR;
import static io.nightgrid.batch.model.CommonMessages.NOT_EXCLUSIVE;
import static io.nightgrid.batch.model.CommonMessages.NO_CONTAINERS;
import static io.nightgrid.batch.model.CommonMessages.NO_DEADLINE;
import static io.nightgrid.batch.model.CommonMessages.NO_EFFECT;
import static io.nightgrid.batch.model.CommonMessages.NO_LICENSES;
import static io.nightgrid.batch.model.CommonMessages.NO_MAIL;
import static io.nightgrid.batch.model.CommonMessages.NO_NAMED_HOSTS;
import static io.nightgrid.batch.model.CommonMessages.NO_PRIORITY;
import static io.nightgrid.batch.model.CommonMessages.NO_STAGING;
import static io.nightgrid.batch.model.CommonMessages.PICKS_HOSTS;
import static io.nightgrid.batch.model.CommonMessages.USE_WAIT;

import io.nightgrid.batch.model.OptionTable;

/** The options of sbatch in Slurm 22.05, with some older and newer ones that scripts use. */
final class SbatchOptionTable {
  static final OptionTable OPTIONS =
      new OptionTable("Slurm")
          .lastWins("--job-name=|-J= --account=|-A= --partition=|-p= --time=|-t= --hold|-H")
          .lastWins("--ntasks=|-n= --nodes=|-N= --cpus-per-task=|-c= --constraint=|-C= --tmp=")
          .lastWins("--ntasks-per-node=|--tasks-per-node= --mem= --mem-per-cpu=")
          .lastWins("--chdir=|-D=|--workdir= --input=|-i= --output=|-o= --error=|-e= --open-mode=")
          .lastWins("--array=|-a= --dependency=|-d= --begin=|-b= --export= --get-user-env")
          .lastWins("--requeue|--no-requeue --signal=")
          .repeatable("--gres= --gpus=|-G=|--gpus-per-node=|--gpus-per-socket=|--gpus-per-task=")
          .ignored("--mail-type= --mail-user=", NO_MAIL)
          .ignored("--exclusive --mincpus= --oversubscribe -s --overcommit -O", NOT_EXCLUSIVE)
          .ignored("--qos= -q= --nice --priority= --reservation=", NO_PRIORITY)
          .ignored("--licenses= -L=", NO_LICENSES)
          .ignored("--wait -W", USE_WAIT)
          .ignored("--deadline=", NO_DEADLINE)
          .ignored("--time-min=", "The job gets the whole of --time.")
          .ignored("--propagate", "A job always gets the submitter's limits.")
          .ignored(
              "--ntasks-per-core= --ntasks-per-socket= --sockets-per-node= --cores-per-socket="
                  + " --threads-per-core= --extra-node-info= -B=",
              "Only --ntasks, --nodes and --ntasks-per-node give the number of tasks.")
          .ignored("--exclude= -x= --prefer= --contiguous --spread-job --switches=", PICKS_HOSTS)
          .ignored("--distribution= -m= --hint= --mem-bind= --use-min-nodes --batch=", PICKS_HOSTS)
          .ignored("--core-spec= -S= --thread-spec= --cpu-freq= --segment=", PICKS_HOSTS)
          .ignored(
              "--clusters= --cluster= -M= --cluster-constraint= --comment= --wckey=", NO_EFFECT)
          .ignored("--acctg-freq= --profile= --network= --power= --mcs-label= --extra=", NO_EFFECT)
          .ignored("--reboot --delay-boot= --wait-all-nodes= --kill-on-invalid-dep=", NO_EFFECT)
          .ignored("--no-kill -k --parsable --quiet -Q --verbose -v --ignore-pbs", NO_EFFECT)
          .ignored(
              "--gres-flags= --gpu-bind= --gpu-freq= --cpus-per-gpu= --mem-per-gpu=", NO_EFFECT)
          .ignored("--ntasks-per-gpu= --tres-bind= --oom-kill-step --stepmgr", NO_EFFECT)
          .refused("--nodelist= -w= --nodefile= -F=", NO_NAMED_HOSTS)
          .refused("--container= --container-id= --container-image= --image=", NO_CONTAINERS)
          .refused("--bb= --bbf=", NO_STAGING)
          .refused("--uid= --gid=", "A job runs as its submitter. For a group, use submit --group.")
          .refused("--wrap= --export-file= --tres-per-task= --test-only", CANNOT_HONOR);

  private SbatchOptionTable() {}
}
