package io.nightgrid.storage.inputs;

import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A job's folder as the place that its inputs come from. Names are relative to that folder. */
public interface InputFileSource {

  /** Returns the files and folders in a folder. Links are followed. */
  List<Entry> list(Path folder) throws IOException;

  Optional<Entry> find(Path name) throws IOException;

  InputStream open(Path name) throws IOException;

  /** Returns the name as the user would type it. */
  String locate(Path name);

  /** Keeps a list of inputs under {@link InputFileList#nameOf}, for the list's user to read. */
  void save(InputFileList list) throws IOException;

  /** Says whether a folder is the home of whoever runs this process. */
  default boolean isOwnHome(Path folder) throws IOException {
    return false;
  }

  /** Reads the main input for the files that it names, where that can be done in place. */
  default MainInputAnalysis analyze(InputFormat format, MainInputPath input, List<String> args) {
    return MainInputAnalysis.UNKNOWN;
  }

  /**
   * A file or folder.
   *
   * @param changed when its content or its name last changed, which no tool can set back
   * @param mode its permission bits; 0 if the storage keeps none
   */
  record Entry(Path name, Kind kind, Instant modified, Instant changed, int mode) {
    public static Entry of(Path name, Kind kind) {
      return new Entry(name, kind, Instant.EPOCH, Instant.EPOCH, 0);
    }
  }

  /** What an entry is. */
  enum Kind {
    FILE,
    FOLDER,
    UNREADABLE,
    /** A link that leads nowhere or in a circle, or a key that no file can have as its name. */
    BROKEN
  }
}
