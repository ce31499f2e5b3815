package io.nightgrid.batch.slurm;

import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.model.BatchJobBuilder;
import io.nightgrid.batch.model.CommonMessages;
import io.nightgrid.batch.model.EffectiveDirectives;
import io.nightgrid.batch.model.HostRequest;
import io.nightgrid.batch.model.JobQuantities;
import io.nightgrid.batch.site.SizeUnit;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the directives that say how many cores a job has, and on what hosts. */
record SlurmHostOptions(EffectiveDirectives options, BatchJobBuilder job, DirectiveReport report) {
  private record NodeRange(int min, int max) {}

  /** Reads them. {@code givenTasks} overrides the script's number of tasks. */
  void read(@Nullable Integer givenTasks) {
    Optional<NodeRange> nodes = options.parse("--nodes", SlurmHostOptions::nodeRange);
    Optional<Integer> perNode = count("--ntasks-per-node");
    Optional<Integer> cpus = count("--cpus-per-task");
    int cpusPerTask = cpus.orElse(1);
    int tasks =
        Optional.ofNullable(givenTasks)
            .or(() -> count("--ntasks"))
            .orElse(nodes.map(NodeRange::min).orElse(1) * perNode.orElse(1));
    var request = new HostRequest(cores(tasks, cpusPerTask));
    tasksPerHost(tasks, nodes, perNode).ifPresent(each -> request.ranksPerHost(each * cpusPerTask));
    if (givenTasks == null
        && options.get("--ntasks").isEmpty()
        && perNode.isEmpty()
        && cpus.isEmpty()) {
      options.noteIfGiven("--nodes", "The job gets one core on each host. For more, add --ntasks.");
    }
    memory(request);
    options.apply("--tmp", size -> request.scratch(SlurmQuantityParser.bytes(size)));
    options.apply("--constraint", features -> constraint(features, request));
    options.apply("--gres", this::genericResources);
    options.apply("--gpus", SlurmHostOptions::refuseUnlessZero);
    job.hosts(request);
    cpus.ifPresent(job::cpusPerTask);
    cpus.ifPresent(count -> job.variable("SLURM_CPUS_PER_TASK", count));
    perNode.ifPresent(count -> job.variable("SLURM_NTASKS_PER_NODE", count));
  }

  private int cores(int tasks, int cpusPerTask) {
    long cores = (long) tasks * cpusPerTask;
    if (cores <= JobQuantities.MAX_RANKS) {
      return (int) cores;
    }
    String text =
        "The job would have %d cores, and the limit is %d. Ask for fewer."
            .formatted(cores, JobQuantities.MAX_RANKS);
    Stream.of("--ntasks", "--nodes", "--cpus-per-task")
        .flatMap(option -> options.get(option).stream())
        .findFirst()
        .ifPresent(directive -> report.refuse(directive.message(text)));
    return JobQuantities.MAX_RANKS;
  }

  /** With --ntasks, --ntasks-per-node is only a maximum. The job takes the fewest hosts allowed. */
  private Optional<Integer> tasksPerHost(
      int tasks, Optional<NodeRange> nodes, Optional<Integer> perNode) {
    if (nodes.isEmpty()) {
      return tasks == 1 ? Optional.of(1) : perNode;
    }
    int needed = perNode.map(most -> divideUp(tasks, most)).orElse(1);
    int hosts = Math.min(Math.max(nodes.get().min(), needed), nodes.get().max());
    int each = divideUp(tasks, hosts);
    if (needed > hosts) {
      options.noteIfGiven(
          "--ntasks-per-node", "Ignored. The tasks fit only with %d on a host.".formatted(each));
    }
    if (divideUp(tasks, each) < hosts) {
      options.noteIfGiven(
          "--nodes",
          "The job gets %d hosts, since all but the last hold the same number of tasks."
              .formatted(divideUp(tasks, each)));
    }
    return Optional.of(each);
  }

  private void memory(HostRequest request) {
    options.apply(
        "--mem",
        size -> {
          if (options.get("--mem-per-cpu").isPresent()) {
            throw size.refusal("Slurm takes only one of --mem and --mem-per-cpu. Remove one.");
          }
          request.hostMemory(size, memory(size, "SLURM_MEM_PER_NODE"));
        });
    options.apply("--mem-per-cpu", size -> request.rankMemory(memory(size, "SLURM_MEM_PER_CPU")));
  }

  private double memory(BatchDirective directive, String variable) {
    double bytes = SlurmQuantityParser.bytes(directive);
    if (bytes == 0) {
      report.note(
          directive, "The job gets its cores' share of a host's memory, and not all of it.");
    } else {
      job.variable(variable, SizeUnit.MB.roundUp(bytes));
    }
    return bytes;
  }

  /** Features are the names that another cluster has given to its kinds of node. */
  private void constraint(BatchDirective directive, HostRequest request) {
    if (directive.value().matches("(?i)(?!non?[-_]?gpu)[^|]*(gpu|cuda)[^|]*")) {
      throw directive.refusal(CommonMessages.NO_GPUS);
    }
    if (!request.requireIfArchitecture(directive, directive.value())) {
      report.note(directive, "Ignored, so the job may get a host without these features.");
    }
  }

  private void genericResources(BatchDirective directive) {
    for (String resource : directive.value().split(",", -1)) {
      if (resource.matches("(?i)(gres[:/])?(.*gpu.*|(mps|shard|mic|dcu|npu|fpga)(:.*)?)")) {
        refuseUnlessZero(new BatchDirective(directive.location(), directive.option(), resource));
      } else {
        report.note(directive, "Ignored. Nightgrid reserves no generic resources.");
      }
    }
  }

  private static void refuseUnlessZero(BatchDirective gpus) {
    if (!gpus.value().matches("(.*:)?0")) {
      throw gpus.refusal(CommonMessages.NO_GPUS);
    }
  }

  private Optional<Integer> count(String option) {
    return options.parse(option, directive -> JobQuantities.count(directive, directive.value()));
  }

  private static NodeRange nodeRange(BatchDirective directive) {
    String[] ends = directive.value().split("-", 2);
    int min = JobQuantities.count(directive, ends[0]);
    int max = JobQuantities.count(directive, ends[ends.length - 1]);
    if (max < min) {
      throw directive.refusal("The maximum is below the minimum. Write min-max.");
    }
    return new NodeRange(min, max);
  }

  private static int divideUp(int dividend, int divisor) {
    return (dividend + divisor - 1) / divisor;
  }
}
