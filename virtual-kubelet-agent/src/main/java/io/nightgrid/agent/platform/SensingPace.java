package io.nightgrid.agent.platform;

import java.time.Duration;

/** How closely the host must be watched. The agent must be quick at night and cheap by day. */
public enum SensingPace {
  /** No pod can come. */
  CLOSED,
  /** A pod may come at any time. */
  OPEN,
  RUNNING;

  /** Picks this pace's interval, from three given in milliseconds. */
  public Duration interval(long closed, long open, long running) {
    return Duration.ofMillis(
        switch (this) {
          case CLOSED -> closed;
          case OPEN -> open;
          case RUNNING -> running;
        });
  }
}
