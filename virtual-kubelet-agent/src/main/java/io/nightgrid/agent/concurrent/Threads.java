package io.nightgrid.agent.concurrent;

/** Starts the agent's threads, none of which may keep it from exiting. */
public final class Threads {
  private Threads() {}

  public static Thread start(String name, Runnable work) {
    var thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
