package io.nightgrid.core.usage;

import io.nightgrid.protocol.wire.CompressedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operator's book and what it has stored, with crashes on request. */
final class Office {
  static final ZoneId DETROIT = ZoneId.of("America/Detroit");

  /** 19:00 in Detroit, on the last day of a month. */
  static final long EVENING = Instant.parse("2027-02-01T00:00:00Z").getEpochSecond();

  static final Heading CRASH = new Heading("crash", "long", "studio", "");

  private final List<Sheet> shelf = new ArrayList<>();
  private Book book = Book.begun(Instant.ofEpochSecond(EVENING), DETROIT);
  private String stored = CompressedJson.compress(book);

  /** Returns a sighting of twelve ranks. Times are seconds after {@link #EVENING}. */
  static Run run(String job, long from, long to, @Nullable String ending, long... checkpoint) {
    var gang = new Run.Gang(job + "/1", job, 1, CRASH, 12, List.of("ws-1", "ws-2", "ws-3"));
    return new Run(
        gang,
        EVENING + from,
        EVENING + to,
        EVENING + (checkpoint.length == 0 ? from : checkpoint[0]),
        checkpoint.length == 0 ? List.of() : List.of(EVENING + checkpoint[0]),
        ending == null ? null : new Run.End(ending, null));
  }

  static Run running(String job, long from, long... checkpoint) {
    return run(job, from, from, null, checkpoint);
  }

  Clerk.Step look(long at, Run... runs) {
    return look(at, List.of(runs), Map.of());
  }

  Clerk.Step look(long at, List<Run> runs, Map<String, Map<String, Long>> desktops) {
    var look = new Clerk.Look(Instant.ofEpochSecond(EVENING + at), DETROIT, runs, desktops);
    Clerk.Step step = Clerk.next(book, look);
    book = step.book();
    return step;
  }

  void save() {
    stored = CompressedJson.compress(book);
  }

  void saveAndShelve() {
    save();
    shelf.addAll(book.sealed());
    book = book.shelved();
  }

  void crash() throws WireFormatException {
    book = Book.parse(CompressedJson.decompress(stored));
  }

  Book book() {
    return book;
  }

  List<Sheet> shelf() {
    return shelf;
  }

  Statement statement() {
    return new Statement(book.with(shelf));
  }
}
