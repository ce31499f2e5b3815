package io.nightgrid.launcher.dialect;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The files to which the standard streams are appended as they come; null for the job's log. */
public record OutputFiles(@Nullable Path stdout, @Nullable Path stderr) {
  public static final OutputFiles NONE = new OutputFiles(null, null);
}
