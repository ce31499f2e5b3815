package io.nightgrid.protocol.explain;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a desktop is or isn't lent.
 *
 * @param at when the figures were true
 * @param pool null if none selects it
 * @param state one word, as in its pool's status
 * @param lent whether it is open to jobs
 * @param message the answer in a sentence or two
 * @param checks all that must hold, including what follows the first that doesn't
 * @param nextOpening when its window next opens, if it is closed
 */
public record DesktopExplanation(
    int version,
    Instant at,
    @Nullable String pool,
    String state,
    boolean lent,
    String message,
    List<Check> checks,
    @Nullable Instant nextOpening) {
  public static final int VERSION = 1;

  public static DesktopExplanation parse(String text) throws WireFormatException {
    return VersionedJson.read(text, DesktopExplanation.class, VERSION);
  }

  /** One condition for lending, with a sentence on whether it holds. */
  public record Check(boolean passes, String text) {}
}
