package io.nightgrid.agent.platform.linux.confinement;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Tracks every process of a pod, however it forks or detaches. */
public interface ProcessConfinement {
  /** Makes an empty group, whose processes die if the agent does. It may ignore the limit. */
  Group createGroup(long memoryLimitBytes) throws IOException;

  /** Says whether the process is in any of this agent's groups. */
  boolean contains(long pid);

  /** Kills what an earlier run of this agent left, and says whether there was anything. */
  boolean killLeftovers() throws IOException;

  /** The processes of one pod. */
  interface Group extends Closeable {
    /** Returns the arguments to put before a command so that it runs inside, with the same pid. */
    List<String> commandPrefix();

    /**
     * Sends SIGKILL to every process inside, and says whether there was any. A process can fork
     * meanwhile, so the group is only known to be empty once this returns false. It touches no disk
     * and no network, and is safe on any thread.
     */
    boolean kill() throws IOException;

    List<Long> members() throws IOException;

    /** Says whether the kernel has killed a process for want of memory. */
    boolean ranOutOfMemory() throws IOException;

    /** Releases the group, once it is empty. */
    @Override
    void close() throws IOException;
  }
}
