package io.nightgrid.agent.kubeletapi;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The options of {@code kubectl logs}. A limit that wasn't given is the widest there is. */
record PodLogOptions(
    boolean follow, boolean timestamps, long tailLines, long limitBytes, Instant since) {

  static PodLogOptions parse(@Nullable String rawQuery, Instant now) throws HttpStatusException {
    try {
      var options = new HashMap<String, String>();
      for (String pair : Objects.requireNonNullElse(rawQuery, "").split("&", -1)) {
        String[] parts = pair.split("=", 2);
        options.put(parts[0], parts.length == 2 ? URLDecoder.decode(parts[1], UTF_8) : "true");
      }
      if (flag(options, "previous")) {
        throw new HttpStatusException(
            HTTP_BAD_REQUEST,
            "A job's container never restarts, so it has no previous log. Leave out --previous.");
      }
      return new PodLogOptions(
          flag(options, "follow"),
          flag(options, "timestamps"),
          count(options, "tailLines"),
          count(options, "limitBytes"),
          since(options, now));
    } catch (IllegalArgumentException | DateTimeException | ArithmeticException e) {
      throw new HttpStatusException(
          HTTP_BAD_REQUEST, "The log's options are wrong: " + e.getMessage());
    }
  }

  private static Instant since(Map<String, String> options, Instant now) {
    String time = options.get("sinceTime");
    if (time != null) {
      return OffsetDateTime.parse(time).toInstant();
    }
    return options.containsKey("sinceSeconds")
        ? now.minusSeconds(count(options, "sinceSeconds"))
        : Instant.MIN;
  }

  private static boolean flag(Map<String, String> options, String name) {
    return options.getOrDefault(name, "").matches("(?i)true|1");
  }

  private static long count(Map<String, String> options, String name) {
    String text = options.get(name);
    long count = text == null ? Long.MAX_VALUE : Long.parseLong(text);
    if (count < 0) {
      throw new IllegalArgumentException(name + " must not be negative.");
    }
    return count;
  }
}
