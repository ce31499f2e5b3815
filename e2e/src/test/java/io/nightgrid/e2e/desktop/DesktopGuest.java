package io.nightgrid.e2e.desktop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.e2e.process.BackgroundProcess;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Debian 12 desktop in QEMU, under software emulation. Its disk is thrown away at the end. */
final class DesktopGuest {
  private static final String QEMU =
      """
      exec qemu-system-x86_64 -accel tcg -cpu Nehalem -smp 2 -m "$MEMORY" -machine pc \
        -global PIIX4_PM.disable_s3=0 -kernel "$IMAGE/kernel" -initrd "$IMAGE/initrd" \
        -append "root=/dev/vda rw console=ttyS0 mitigations=off audit=0 init_on_alloc=0 \
          systemd.default_timeout_start_sec=600 systemd.hostname=ws-$N" \
        -drive "file=$IMAGE/disk,format=raw,if=virtio,snapshot=on" \
        -netdev "tap,id=lan,ifname=tap$N,script=no,downscript=no" \
        -device "virtio-net-pci,netdev=lan,mac=02:00:00:00:00:0$N" -device virtio-rng-pci \
        -vga std -display none -serial file:/dev/stdout -qmp "unix:$MONITOR,server,nowait"
      """;
  private static final String SHIFT_KEY =
      """
      {"execute": "send-key", "arguments": {"keys": [{"type": "qcode", "data": "shift"}]}}""";

  /** The port of {@code test-shell.socket} in the image. */
  private static final int SHELL_PORT = 2222;

  /** Under emulation, a boot or the start of a gang can take five minutes on a busy machine. */
  static final Duration WAIT_LIMIT = Duration.ofMinutes(15);

  private static final int COMMAND_LIMIT_MILLIS = 1_800_000;

  private final int number;
  private final Path monitor;
  private final BackgroundProcess qemu;

  /** Begins to boot the guest, on the bridge {@code lan}. */
  DesktopGuest(ProcessSandbox sandbox, int number) {
    this(sandbox, number, 3072);
  }

  DesktopGuest(ProcessSandbox sandbox, int number, int memoryMebibytes) {
    this.number = number;
    monitor = sandbox.folder().resolve(name() + ".qmp");
    String tap = "ip tuntap add tap$0 mode tap; ip link set tap$0 master lan up";
    ForegroundProcess.run("sh", "-ec", tap, Integer.toString(number)).orFail();
    var variables =
        Map.of(
            "N", Integer.toString(number),
            "MEMORY", Integer.toString(memoryMebibytes),
            "IMAGE", CheckoutPaths.file(".tools/desktop").toString(),
            "MONITOR", monitor.toString());
    qemu = sandbox.start(name() + "-console", List.of("sh", "-c", QEMU), variables);
  }

  String name() {
    return "ws-" + number;
  }

  String address() {
    return "10.20.0.1" + number;
  }

  void awaitUp() {
    qemu.await(name() + " answers", WAIT_LIMIT, () -> send("true", new byte[0]).isPresent());
  }

  /** Runs a script as root, in a system service, and returns what it printed. It must succeed. */
  String run(String script) {
    return attempt(script).orFail();
  }

  ForegroundProcess.Result attempt(String script) {
    return send(script, new byte[0]).orElseThrow();
  }

  /**
   * Waits until a script succeeds. The guest does the polling, since each call costs it a service.
   */
  void await(String script) {
    run(
        "until (%s) >/dev/null 2>&1; do sleep 2; [ $((tries += 1)) -lt 150 ]; done"
            .formatted(script));
  }

  void write(String file, String content) {
    write(file, content.getBytes(UTF_8));
  }

  void write(String file, byte[] content) {
    send("install -D -m 644 /dev/null %s; cat > %<s".formatted(file), content)
        .orElseThrow()
        .orFail();
  }

  void pressKey() {
    command(SHIFT_KEY);
  }

  void pressPowerButtonToWake() {
    command("{\"execute\": \"system_wakeup\"}");
  }

  boolean isAsleep() {
    return command("{\"execute\": \"query-status\"}").contains("suspended");
  }

  /** Returns nothing if the guest doesn't take the connection. */
  private Optional<ForegroundProcess.Result> send(String script, byte[] input) {
    try (var socket = new Socket()) {
      try {
        socket.connect(new InetSocketAddress(address(), SHELL_PORT), 10_000);
      } catch (IOException down) {
        return Optional.empty();
      }
      socket.setSoTimeout(COMMAND_LIMIT_MILLIS);
      OutputStream out = socket.getOutputStream();
      out.write(Base64.getEncoder().encode(script.getBytes(UTF_8)));
      out.write('\n');
      out.write(input);
      socket.shutdownOutput();
      String answer = new String(socket.getInputStream().readAllBytes(), UTF_8);
      int lastLine = answer.lastIndexOf('\n');
      return Optional.of(
          new ForegroundProcess.Result(
              List.of(name() + ":", script),
              Integer.parseInt(answer.substring(lastLine + 1)),
              answer.substring(0, lastLine)));
    } catch (IOException e) {
      throw new UncheckedIOException(name() + " did not finish: " + script, e);
    }
  }

  /** Sends one command of the QEMU Machine Protocol, and returns its answer. */
  private String command(String json) {
    try (var channel = SocketChannel.open(UnixDomainSocketAddress.of(monitor))) {
      channel.write(UTF_8.encode("{\"execute\": \"qmp_capabilities\"}\n" + json + "\n"));
      return new BufferedReader(Channels.newReader(channel, UTF_8))
          .lines()
          .filter(line -> line.startsWith("{\"return\"") || line.startsWith("{\"error\""))
          .skip(1)
          .findFirst()
          .filter(line -> line.startsWith("{\"return\""))
          .orElseThrow(() -> new IllegalStateException("QEMU refused " + json));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
