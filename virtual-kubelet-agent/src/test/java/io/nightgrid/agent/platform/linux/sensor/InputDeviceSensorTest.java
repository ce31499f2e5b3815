package io.nightgrid.agent.platform.linux.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.agent.fixtures.Waits;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.os.SystemCommandRunner;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Named pipes stand in for devices. */
class InputDeviceSensorTest {
  @TempDir Path folder;
  private InputDeviceSensor sensor;

  @BeforeEach
  void setUp() {
    sensor = new InputDeviceSensor(List.of(folder.resolve("{event,hidraw}*")), folder);
  }

  @AfterEach
  void tearDown() {
    sensor.close();
  }

  @ParameterizedTest
  @CsvSource({"0, false", "1, true", "2, true", "3, true", "5, false", "17, false"})
  void keysAndMovementAreInputButSwitchesAndLampsAreNot(int type, boolean input) {
    assertThat(InputDeviceFormat.EVENT_DEVICE.isInput(event(type))).isEqualTo(input);
  }

  @Test
  void keyIsInput() throws IOException {
    try (var keyboard = plugIn("event0")) {
      assertThat(sensor.read()).isEqualTo(SensorReading.Input.NEVER);
      keyboard.write(event(1).array());
      Waits.until(() -> sensor.read().latest(), Instant.now()::isBefore);
    }
  }

  @Test
  void deviceThatIsPluggedInLaterIsInput() throws IOException {
    sensor.read();
    RandomAccessFile mouse = plugIn("event7");
    assertThat(sensor.read().latest()).isAfter(Instant.now());
    mouse.close();
  }

  @Test
  void ofRawDevicesOnlyA3dMouseIsRead() throws IOException {
    describe("hidraw0", 0x05, 0x84, 0x09, 0x04);
    describe("hidraw1", 0x05, 0x01, 0x09, 0x08);
    assertThat(InputDeviceFormat.of(folder.resolve("hidraw0"), folder)).isEmpty();
    try (var mouse = plugIn("hidraw1")) {
      assertThat(sensor.read()).isEqualTo(SensorReading.Input.NEVER);
      mouse.write(new byte[] {1, 9, 0, 9, 0, 9, 0});
      Waits.until(() -> sensor.read().latest(), Instant.now()::isBefore);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "accelerometer, 9, 7, false",
    "3D mouse, 1b, 3f, true",
    "joystick, b, 7, true",
    "touch screen without buttons, 9, 3, true",
    "keyboard, 120013, 0, true"
  })
  void ofEventDevicesOnlyAnAccelerometerIsLeftOut(
      String kind, String events, String axes, boolean isRead) throws IOException {
    Path masks = Files.createDirectories(folder.resolve("class/input/event0/device/capabilities"));
    Files.writeString(masks.resolve("ev"), events + "\n");
    Files.writeString(masks.resolve("abs"), axes + "\n");

    assertThat(InputDeviceFormat.of(folder.resolve("event0"), folder).isPresent())
        .as(kind)
        .isEqualTo(isRead);
  }

  private void describe(String name, int... descriptor) throws IOException {
    Path device = Files.createDirectories(folder.resolve("class/hidraw/" + name + "/device"));
    try (var out = Files.newOutputStream(device.resolve("report_descriptor"))) {
      for (int next : descriptor) {
        out.write(next);
      }
    }
  }

  private RandomAccessFile plugIn(String name) throws IOException {
    SystemCommandRunner.run("mkfifo", folder.resolve(name).toString());
    return new RandomAccessFile(folder.resolve(name).toFile(), "rw");
  }

  private static ByteBuffer event(int type) {
    return ByteBuffer.allocate(24).order(ByteOrder.nativeOrder()).putShort(16, (short) type);
  }
}
