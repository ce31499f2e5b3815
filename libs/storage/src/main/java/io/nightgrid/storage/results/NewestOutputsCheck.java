package io.nightgrid.storage.results;

import java.io.IOException;

/** Tells an attempt that may have been frozen whether its outputs are still the job's newest. */
@FunctionalInterface
public interface NewestOutputsCheck {
  boolean isNewest() throws IOException;
}
