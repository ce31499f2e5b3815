package io.nightgrid.agent.platform.linux.sensor;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** Tells a person's input from a device's other events, by the kind of each event alone. */
enum InputDeviceFormat {
  /** Keys and movement count. Lamps, jack switches and the like don't. */
  EVENT_DEVICE,
  /**
   * The driver of a 3D mouse takes its event device for itself, so that no other reader gets
   * anything. The raw reports still come: 1 to 3 are movement and buttons, the others such things
   * as the battery's charge.
   */
  RAW_3D_MOUSE;

  /** The size of {@code struct input_event} on a 64-bit kernel. */
  static final int EVENT_BYTES = 24;

  private static final int TYPE_OFFSET = 16;

  /** How a HID descriptor says "generic desktop, multi-axis controller". */
  private static final byte[] MULTI_AXIS = {0x05, 0x01, 0x09, 0x08};

  /**
   * Returns nothing for an accelerometer, and for a raw device that is no 3D mouse, such as a UPS.
   */
  static Optional<InputDeviceFormat> of(Path device, Path sysfs) throws IOException {
    String name = String.valueOf(device.getFileName());
    if (!name.startsWith("hidraw")) {
      return isAccelerometer(sysfs.resolve("class/input/" + name + "/device/capabilities"))
          ? Optional.empty()
          : Optional.of(EVENT_DEVICE);
    }
    try (InputStream descriptor =
        Files.newInputStream(sysfs.resolve("class/hidraw/" + name + "/device/report_descriptor"))) {
      boolean multiAxis = Arrays.equals(descriptor.readNBytes(MULTI_AXIS.length), MULTI_AXIS);
      return multiAxis ? Optional.of(RAW_3D_MOUSE) : Optional.empty();
    } catch (NoSuchFileException unplugged) {
      return Optional.empty();
    }
  }

  /**
   * A laptop's accelerometer reports noise without end. Its bit masks show absolute events alone,
   * on the axes X, Y and Z.
   */
  private static boolean isAccelerometer(Path capabilities) {
    try {
      return Files.readString(capabilities.resolve("ev")).strip().equals("9")
          && Files.readString(capabilities.resolve("abs")).strip().equals("7");
    } catch (IOException unknownDevice) {
      return false;
    }
  }

  boolean isInput(ByteBuffer event) {
    event.order(ByteOrder.nativeOrder());
    int kind = this == EVENT_DEVICE ? event.getShort(TYPE_OFFSET) : event.get(0);
    // EV_KEY, EV_REL and EV_ABS happen to have the same numbers as the three reports.
    return kind >= 1 && kind <= 3;
  }
}
