package io.nightgrid.e2e.cluster;

import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * A real pseudo-terminal with a shell in it, where a desktop's owner is logged in.
 *
 * @param keyboard a pipe: whatever is written to it is typed at the terminal
 */
public record OwnerTerminal(Path device, Path keyboard) {

  static OwnerTerminal open(ProcessSandbox sandbox, String name, Path folder) {
    Path keyboard = folder.resolve("keyboard");
    Path deviceName = folder.resolve("tty");
    ForegroundProcess.run("mkfifo", "--mode=600", keyboard.toString()).orFail();
    // The pipe is opened for writing too, so that the shell never sees its end.
    String session =
        "exec script --quiet --command 'tty >\"$TTY_FILE\"; exec sh' /dev/null <>\"$0\"";
    sandbox
        .start(
            name + "-terminal",
            List.of("sh", "-c", session, keyboard.toString()),
            Map.of("TTY_FILE", deviceName.toString(), "SHELL", "/bin/sh"))
        .await(
            name + " has a terminal", () -> Files.exists(deviceName) && Files.size(deviceName) > 0);
    var terminal = new OwnerTerminal(Path.of(UncheckedFiles.read(deviceName).strip()), keyboard);
    terminal.backdateLastInput();
    return terminal;
  }

  /** Types a line at the shell. */
  public void type(String line) {
    UncheckedFiles.write(keyboard, line + "\n");
  }

  /** Sets the time of the terminal's last input back, as if its user went home hours ago. */
  public void backdateLastInput() {
    ForegroundProcess.run("touch", "--date=3 hours ago", device.toString()).orFail();
  }
}
