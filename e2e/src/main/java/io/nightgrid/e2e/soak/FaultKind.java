package io.nightgrid.e2e.soak;

import java.time.Duration;
import java.util.Random;
import java.util.Set;

/** The kinds of fault, each with the fewest and the most seconds that it lasts. */
enum FaultKind {
  OWNER_RETURNS(5, 14),
  HOST_DIES(2, 40),
  AGENT_KILLED(1, 20),
  LAUNCHER_KILLED(0, 0),
  PEER_COPY_DAMAGED(0, 0),
  OPERATOR_KILLED(0, 20),
  API_SERVER_KILLED(1, 20),
  ETCD_KILLED(1, 20),
  PARTITION(2, 45),
  GANG_FROZEN(5, 45),
  SCRATCH_FULL(3, 15),
  STORE_FULL(3, 20),
  STORE_HUNG(3, 25),
  CLOCK_JUMPS(3, 20),
  SYSTEM_LOAD(3, 15),
  MOUNT_MISSING(5, 25),
  HOST_MISREADS(10, 30),
  BRIDGE_KILLED(0, 20),
  SLURM_NODES_FREED(5, 20),
  JOB_REPLACED(0, 0),
  INPUT_EDITED(0, 0),
  FOLDER_COPIED(0, 0),
  STORE_REMOVED(0, 0),
  WINDOW_EDITED(0, 0);

  private final int shortest;
  private final int longest;

  FaultKind(int shortest, int longest) {
    this.shortest = shortest;
    this.longest = longest;
  }

  boolean isEngineersMistake() {
    return Set.of(JOB_REPLACED, INPUT_EDITED, FOLDER_COPIED, STORE_REMOVED).contains(this);
  }

  Duration duration(Random random) {
    return Duration.ofSeconds(random.nextInt(shortest, longest + 1));
  }
}
