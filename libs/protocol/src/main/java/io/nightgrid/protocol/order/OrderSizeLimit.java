package io.nightgrid.protocol.order;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** The limit on a signed order, which reaches its launcher in one variable. */
public final class OrderSizeLimit {
  /** Linux starts no program with a variable of 128 KiB, name included. */
  public static final int MAX_SIGNED_LENGTH = 131_000;

  /** Every pod's order lists the whole gang. */
  public static final int MAX_HOSTS = 256;

  private static final int MAX_JSON_BYTES = MAX_SIGNED_LENGTH / 4 * 3;

  /** Names, times, the certificate and the signature. */
  private static final int FIXED_BYTES = 4096;

  /** A member of the gang, with a name of 63 characters and an IPv4 address. */
  private static final int HOST_BYTES = 120;

  private OrderSizeLimit() {}

  /** Says why a job's order may be too large, given its {@code spec} and that of its Solver. */
  public static Optional<String> problem(JsonNode jobSpec, JsonNode solverSpec) {
    int hosts = Math.min(MAX_HOSTS, jobSpec.path("ranks").asInt(MAX_HOSTS));
    long room = MAX_JSON_BYTES - FIXED_BYTES - (long) hosts * HOST_BYTES;
    long job = bytes(jobSpec);
    long solver = bytes(solverSpec);
    return job + solver <= room
        ? Optional.empty()
        : Optional.of(
            "The job takes %d bytes and its Solver %d, but together they may take %d. Move long arguments, variables or script text into a file."
                .formatted(job, solver, room));
  }

  private static long bytes(JsonNode spec) {
    return spec.toString().getBytes(UTF_8).length;
  }
}
