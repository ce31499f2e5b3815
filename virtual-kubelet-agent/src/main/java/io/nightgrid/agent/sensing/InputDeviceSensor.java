package io.nightgrid.agent.sensing;

import io.nightgrid.agent.host.Globs;
import io.nightgrid.agent.host.Threads;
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
public final class InputDeviceSensor implements Sensor {
  private static final Logger LOG = LoggerFactory.getLogger(InputDeviceSensor.class);
  private static final Duration DEAF = Duration.ofSeconds(10);

  /** Input counts until its device is sure to be open again. */
  private static final Duration COUNTS_FOR = DEAF.plusSeconds(6);

  private final Globs devices;
  private final Path sysfs;
  private final Map<Path, FileChannel> open = new ConcurrentHashMap<>();
  private final Map<Path, Long> deafUntilNanos = new ConcurrentHashMap<>();
  private @Nullable List<Path> known;
  private volatile Runnable readNow = () -> {};
  private volatile Instant latest = Instant.EPOCH;

  public InputDeviceSensor(List<Path> devices, Path sysfs) {
    this.devices = new Globs(devices);
    this.sysfs = sysfs;
  }

  @Override
  public String name() {
    return "input device";
  }

  @Override
  public Duration rest(Pace pace) {
    return pace.rest(5000, 1000, 100);
  }

  @Override
  public void prepare(Pace pace, Runnable readNow) {
    this.readNow = readNow;
  }

  @Override
  public Observation.Input read() throws IOException {
    deafUntilNanos.values().removeIf(until -> System.nanoTime() - until > 0);
    List<Path> present = devices.list();
    for (Path device : present) {
      if (!open.containsKey(device) && !deafUntilNanos.containsKey(device)) {
        Optional<DeviceFormat> format = DeviceFormat.of(device, sysfs);
        if (format.isPresent()) {
          listen(device, format.get());
        }
      }
    }
    known = present;
    return Observation.Input.anonymous(latest);
  }

  @Override
  public void close() {
    open.forEach(InputDeviceSensor::release);
  }

  private void listen(Path device, DeviceFormat format) throws IOException {
    // Somebody plugged it in, and may have used it before it could be opened.
    if (known != null && !known.contains(device)) {
      latest = Instant.now().plus(COUNTS_FOR);
    }
    try {
      FileChannel channel = FileChannel.open(device);
      open.put(device, channel);
      Threads.start("input-" + device.getFileName(), () -> awaitInput(device, format, channel));
    } catch (AccessDeniedException e) {
      throw new IOException(
          "%s may not be read. Run the agent as root, or in the group input".formatted(device), e);
    } catch (IOException e) {
      if (Files.exists(device)) {
        throw e;
      }
    }
  }

  private void awaitInput(Path device, DeviceFormat format, FileChannel channel) {
    var event = ByteBuffer.allocate(DeviceFormat.EVENT_BYTES);
    try {
      while (channel.read(event.clear()) > 0) {
        if (format.isInput(event)) {
          latest = Instant.now().plus(COUNTS_FOR);
          deafUntilNanos.put(device, System.nanoTime() + DEAF.toNanos());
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
