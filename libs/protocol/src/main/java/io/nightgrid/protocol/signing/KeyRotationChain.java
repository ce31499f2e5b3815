package io.nightgrid.protocol.signing;

import io.nightgrid.protocol.wire.VersionedJson;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.List;

/** The signed rotations of the order signing key, oldest first. The chain holds no secret. */
public record KeyRotationChain(int version, List<KeyRotation> successions) {
  public static final int VERSION = 1;

  /** The annotation in which the operator puts the chain on an agent's Node. */
  public static final String ANNOTATION = "nightgrid.io/order-keys";

  public KeyRotationChain {
    successions = List.copyOf(successions);
  }

  public KeyRotationChain(List<KeyRotation> successions) {
    this(VERSION, successions);
  }

  public static KeyRotationChain parse(String json) throws WireFormatException {
    return VersionedJson.read(json, KeyRotationChain.class, VERSION);
  }
}
