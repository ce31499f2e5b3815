package io.nightgrid.order;

import java.util.List;
import java.util.Map;

/**
 * The engineer's part of a run order.
 *
 * @param attempt counted from 1
 * @param input the main input, relative to the job's folder
 * @param env set over the solver's own environment
 * @param memoryPerRankBytes 0 where the job doesn't say
 */
public record JobOrder(
    String name,
    String uid,
    int attempt,
    long user,
    long group,
    Storage storage,
    String input,
    List<String> args,
    Map<String, String> env,
    long memoryPerRankBytes) {
  public JobOrder {
    args = List.copyOf(args);
    env = Map.copyOf(env);
  }

  /**
   * Where the job's inputs, checkpoints and results are.
   *
   * @param path a folder that every host sees under this name
   */
  public record Storage(String path) {}
}
