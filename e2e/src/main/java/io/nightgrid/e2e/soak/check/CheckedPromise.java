package io.nightgrid.e2e.soak.check;

/** What the checker holds Nightgrid to. */
public enum CheckedPromise {
  OWNER_COMES_FIRST,
  GONE_BY_THE_CLOSE,
  PRODUCTION_UNTOUCHED,
  ONE_ATTEMPT_COMMITS,
  ALL_RANKS_OR_NONE,
  RIGHT_RESULT,
  NOTHING_LEFT_BEHIND
}
