package io.nightgrid.launcher.dialect.batch;

import static java.util.stream.Collectors.joining;

import io.nightgrid.launcher.dialect.batch.commands.TaskLayout;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.RunOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The variables of LSF or Slurm that depend on an attempt's hosts. The job's env has the rest. */
record BatchSystemVariables(RunOrder order, BatchFileLayout layout) {
  /** Linux starts no program with a variable of 128 KiB. The host file has every slot. */
  private static final int MAX_LIST_LENGTH = 128_000;

  Map<String, String> forScript() {
    var variables = layout.isSlurm() ? slurm() : lsf();
    variables.putAll(forThisHost());
    return variables;
  }

  Map<String, String> forThisHost() {
    String node = order.member().node();
    var variables = new TreeMap<>(Map.of("HOSTNAME", node));
    if (layout.isSlurm()) {
      variables.put("SLURMD_NODENAME", node);
      variables.put("SLURM_NODEID", Integer.toString(order.target().hostIndex()));
      variables.put("SLURM_CPUS_ON_NODE", Integer.toString(order.member().ranks()));
    }
    return variables;
  }

  TaskLayout tasks() {
    Integer cpus = layout.command().cpusPerTask();
    return TaskLayout.of(order.gang().members(), cpus == null ? 1 : cpus);
  }

  private Map<String, String> lsf() {
    TaskLayout tasks = tasks();
    var variables = new TreeMap<String, String>();
    set(variables, order.job().name(), "LSB_JOBID", "LSB_BATCH_JID", "LSB_JOBNAME");
    set(variables, 0, "LSB_JOBINDEX");
    set(variables, tasks.total(), "LSB_DJOB_NUMPROC", "LSB_MAX_NUM_PROCESSORS");
    String slots = String.join(" ", tasks.nodeOfEachTask());
    if (slots.length() <= MAX_LIST_LENGTH) {
      set(variables, slots, "LSB_HOSTS");
    }
    var counted = new ArrayList<String>();
    for (int host = 0; host < tasks.nodes().size(); host++) {
      counted.add(tasks.nodes().get(host) + " " + tasks.tasks().get(host));
    }
    set(variables, String.join(" ", counted), "LSB_MCPU_HOSTS");
    set(variables, layout.hostFile(), "LSB_DJOB_HOSTFILE", "LSB_DJOB_RANKFILE");
    set(variables, layout.folder(), "LS_SUBCWD");
    set(variables, layout.workDir(), "LS_EXECCWD");
    return variables;
  }

  private Map<String, String> slurm() {
    TaskLayout tasks = tasks();
    List<Integer> cores = order.gang().members().stream().map(GangOrder.Member::ranks).toList();
    var variables = new TreeMap<String, String>();
    set(variables, order.job().name(), "SLURM_JOB_ID", "SLURM_JOBID", "SLURM_JOB_NAME");
    set(variables, String.join(",", tasks.nodes()), "SLURM_JOB_NODELIST", "SLURM_NODELIST");
    set(variables, tasks.nodes().size(), "SLURM_JOB_NUM_NODES", "SLURM_NNODES");
    set(variables, tasks.total(), "SLURM_NTASKS", "SLURM_NPROCS");
    set(variables, compressCounts(tasks.tasks()), "SLURM_TASKS_PER_NODE");
    set(variables, compressCounts(cores), "SLURM_JOB_CPUS_PER_NODE");
    set(variables, 0, "SLURM_PROCID", "SLURM_LOCALID");
    set(variables, layout.folder(), "SLURM_SUBMIT_DIR");
    set(variables, "BATCH", "ENVIRONMENT");
    return variables;
  }

  /** Writes counts as Slurm does, such as {@code 2(x3),1}. */
  private static String compressCounts(List<Integer> counts) {
    var runs = new ArrayList<List<Integer>>();
    int start = 0;
    for (int end = 1; end <= counts.size(); end++) {
      if (end == counts.size() || !counts.get(end).equals(counts.get(start))) {
        runs.add(counts.subList(start, end));
        start = end;
      }
    }
    return runs.stream()
        .map(run -> run.get(0) + (run.size() == 1 ? "" : "(x" + run.size() + ")"))
        .collect(joining(","));
  }

  private static void set(Map<String, String> variables, Object value, String... names) {
    for (String name : names) {
      variables.put(name, value.toString());
    }
  }
}
