package io.nightgrid.cli.inputs;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.storage.inputs.InputFileList;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Works out the scratch that a job must request, so that its hosts have room for its inputs. */
public final class ScratchSizeEstimator {
  private static final Pattern SIZE = Pattern.compile("([0-9.]+)([kKMGT]?)(i?)");
  private static final long BLOCK = 4096;
  private static final long MEBIBYTE = 1 << 20;

  /** The schema allows six digits. */
  private static final long MAX_MEBIBYTES = 999_999;

  private ScratchSizeEstimator() {}

  /** Returns a new value for {@code requires.scratch}, or nothing if the spec asks for enough. */
  public static Optional<String> raise(DynaJobSpec spec, InputFileList list) {
    long bytes =
        list.copied().stream().mapToLong(file -> inUnits(file.diskBytes(), BLOCK) * BLOCK).sum();
    String requested = spec.requires() == null ? null : spec.requires().scratch();
    if (bytes <= bytesOf(Objects.toString(requested, ""))) {
      return Optional.empty();
    }
    long mebibytes = inUnits(bytes, MEBIBYTE);
    return Optional.of(
        mebibytes > MAX_MEBIBYTES ? inUnits(mebibytes, 1024) + "Gi" : mebibytes + "Mi");
  }

  private static long inUnits(long amount, long unit) {
    return (amount + unit - 1) / unit;
  }

  private static double bytesOf(String quantity) {
    Matcher size = SIZE.matcher(quantity);
    if (!size.matches()) {
      return 0;
    }
    int power = size.group(2).isEmpty() ? 0 : "KMGT".indexOf(size.group(2).replace('k', 'K')) + 1;
    return Double.parseDouble(size.group(1))
        * Math.pow(size.group(3).isEmpty() ? 1000 : 1024, power);
  }
}
