package io.nightgrid.protocol.wire;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import java.io.UncheckedIOException;

/**
 * The one JSON form of everything that Nightgrid sends or stores.
 *
 * <p>Equal values give equal text. Readers skip fields they don't know, so a release may add an
 * optional field freely; any other change needs a new {@code version}.
 */
public final class VersionedJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .addModule(new JavaTimeModule())
          .defaultPropertyInclusion(JsonInclude.Value.construct(Include.NON_NULL, Include.NON_NULL))
          .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
          .disable(SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
          .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .build();

  private VersionedJson() {}

  /** Returns the value as one line of JSON. */
  public static String write(Object value) {
    try {
      return MAPPER.writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads a message whose {@code version} field must be from 1 to {@code newestVersion}. */
  public static <T> T read(String text, Class<T> type, int newestVersion)
      throws WireFormatException {
    String name = type.getSimpleName();
    try {
      JsonNode tree = MAPPER.readTree(text);
      int version = tree.path("version").asInt();
      if (version < 1) {
        throw new WireFormatException("This is no %s: it has no version.".formatted(name));
      }
      if (version > newestVersion) {
        throw new WireFormatException(
            "This %s has version %d, and this release reads up to %d. Upgrade Nightgrid here."
                .formatted(name, version, newestVersion));
      }
      return MAPPER.treeToValue(tree, type);
    } catch (JsonProcessingException e) {
      throw new WireFormatException(
          "This %s is damaged: %s".formatted(name, e.getOriginalMessage()), e);
    }
  }
}
