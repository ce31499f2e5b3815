package io.nightgrid.agent.platform.linux.sensor;

import io.nightgrid.agent.platform.HostSensor;
import io.nightgrid.agent.platform.SensingPace;
import io.nightgrid.agent.platform.SensorReading;
import io.nightgrid.agent.platform.linux.os.PathGlobs;
import io.nightgrid.common.DaemonThreads;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Senses keyboards, mice, pens and 3D mice at the kernel, so under X11 and Wayland alike.
 *
 * <p>At its first input a device is closed for some seconds. So what is typed is not even read, and
 * a busy mouse costs nothing.
 */
public final class InputDeviceSensor extends HostSensor {
  private static final Logger LOG = LoggerFactory.getLogger(InputDeviceSensor.class);
  private static final Duration CLOSED_AFTER_INPUT = Duration.ofSeconds(10);

  /** Input counts until its device is sure to be open again. */
  private static final Duration COUNTS_FOR = CLOSED_AFTER_INPUT.plusSeconds(6);

  private final PathGlobs devices;
  private final Path sysfs;
  private final Map<Path, FileChannel> open = new ConcurrentHashMap<>();
  private final Map<Path, Long> closedUntilNanos = new ConcurrentHashMap<>();
  private @Nullable List<Path> known;
  private volatile Runnable readNow = () -> {};
  private volatile Instant latest = Instant.EPOCH;

  public InputDeviceSensor(List<Path> devices, Path sysfs) {
    super("input device", 5000, 1000, 100);
    this.devices = new PathGlobs(devices);
    this.sysfs = sysfs;
  }

  @Override
  public void prepare(SensingPace pace, Runnable readNow) {
    this.readNow = readNow;
  }

  @Override
  public SensorReading.Input read() throws IOException {
    closedUntilNanos.values().removeIf(until -> System.nanoTime() - until > 0);
    List<Path> present = devices.list();
    for (Path device : present) {
      if (!open.containsKey(device) && !closedUntilNanos.containsKey(device)) {
        Optional<InputDeviceFormat> format = InputDeviceFormat.of(device, sysfs);
        if (format.isPresent()) {
          listen(device, format.get());
        }
      }
    }
    known = present;
    return SensorReading.Input.anonymous(latest);
  }

  @Override
  public void close() {
    open.forEach(InputDeviceSensor::release);
  }

  private void listen(Path device, InputDeviceFormat format) throws IOException {
    // Somebody plugged it in, and may have used it before it could be opened.
    if (known != null && !known.contains(device)) {
      latest = Instant.now().plus(COUNTS_FOR);
    }
    try {
      FileChannel channel = FileChannel.open(device);
      open.put(device, channel);
      DaemonThreads.start(
          "input-" + device.getFileName(), () -> awaitInput(device, format, channel));
    } catch (AccessDeniedException e) {
      throw new IOException(
          "%s may not be read. Run the agent as root, or in the group input".formatted(device), e);
    } catch (IOException e) {
      if (Files.exists(device)) {
        throw e;
      }
    }
  }

  private void awaitInput(Path device, InputDeviceFormat format, FileChannel channel) {
    var event = ByteBuffer.allocate(InputDeviceFormat.EVENT_BYTES);
    try {
      while (channel.read(event.clear()) > 0) {
        if (format.isInput(event)) {
          latest = Instant.now().plus(COUNTS_FOR);
          closedUntilNanos.put(device, System.nanoTime() + CLOSED_AFTER_INPUT.toNanos());
          readNow.run();
          break;
        }
      }
    } catch (IOException e) {
      LOG.debug("{} was unplugged", device, e);
    }
    Arrays.fill(event.array(), (byte) 0);
    release(device, channel);
    open.remove(device);
  }

  private static void release(Path device, FileChannel channel) {
    try {
      channel.close();
    } catch (IOException e) {
      LOG.debug("{} can't be closed", device, e);
    }
  }
}
