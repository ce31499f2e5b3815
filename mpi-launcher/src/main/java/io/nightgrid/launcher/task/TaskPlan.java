package io.nightgrid.launcher.task;

import java.util.List;

/**
 * The tasks that one command starts at once.
 *
 * @param readsInput whether the first task gets the command's standard input
 * @param onEnd run when all have ended
 */
public record TaskPlan(List<Task> tasks, boolean readsInput, Runnable onEnd) {
  public TaskPlan(List<Task> tasks, boolean readsInput) {
    this(tasks, readsInput, () -> {});
  }
}
