package io.nightgrid.e2e.soak.check;

/** What the checker holds Nightgrid to: each part of the seven promises, and tidiness. */
public enum CheckedPromise {
  // 1. The owner comes first.
  OWNER_COMES_FIRST,
  GONE_BY_THE_CLOSE,

  // 2. Production is untouched.
  PRODUCTION_UNTOUCHED,
  BORROWED_JOB_RUNS_ONCE,

  // 3. Only granted code runs.
  ONLY_GRANTED_USERS,

  // 4. Succeeded means whole and right.
  RIGHT_RESULT,
  RESULTS_STAY_PRIVATE,

  // 5. No work is lost but that since the last checkpoint.
  NO_WORK_LOST,
  ONE_ATTEMPT_COMMITS,
  USERS_FILES_KEPT,

  // 6. All ranks or none, on one machine type, in one pool.
  ALL_RANKS_OR_NONE,
  ONE_MACHINE_TYPE,
  ONE_POOL,

  // 7. Every wait has a reason.
  WAIT_HAS_A_REASON,

  NOTHING_LEFT_BEHIND
}
