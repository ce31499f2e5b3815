package io.nightgrid.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Runs the kubectl on the PATH, with the same options for every verb. */
record KubectlProcess(List<String> options) implements Kubectl {
  /** kubectl's log lines, such as "E0312 09:14:02.1 ...", repeat its last line at length. */
  private static final Pattern LOG_LINE = Pattern.compile("[EWI]\\d{4} \\d\\d:.*");

  private static final Pattern REFUSAL =
      Pattern.compile(
          "Error from server(?! \\((ServiceUnavailable|InternalError|Timeout|TooManyRequests))"
              + "|is invalid|must be logged in");

  private static final Set<String> WRITES = Set.of("create", "patch");

  /** Flux removes every field that a manager whose name starts with "kubectl" has set. */
  private static final String FIELD_MANAGER = "--field-manager=nightgrid";

  @Override
  public String suggest(String words) {
    return options.stream()
        .map(option -> " " + quoted(option))
        .collect(joining("", "kubectl " + words, ""));
  }

  @Override
  public Kubectl inAnyNamespace() {
    return options.indexOf("-n") == 0
        ? new KubectlProcess(options.subList(2, options.size()))
        : this;
  }

  private static String quoted(String word) {
    return word.matches("[-\\w@%+=:,./]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }

  @Override
  public String run(String input, String verb, String... arguments) {
    Process process = start(verb, "60s", arguments);
    return attend(process, verb, input, output -> new String(output.readAllBytes(), UTF_8));
  }

  @Override
  public <T> T stream(Reader<T> reader, String verb, String... arguments) {
    Process process = start(verb, "0", arguments);
    Children.tie(process);
    return attend(process, verb, "", reader);
  }

  private static <T> T attend(Process process, String verb, String input, Reader<T> reader) {
    CompletableFuture<String> errors =
        CompletableFuture.supplyAsync(() -> complaints(process), Children::inBackground);
    Children.inBackground(() -> feed(process, input));
    var output = new Tracked(process.getInputStream());
    try {
      T result = reader.read(output);
      if (output.ended) {
        check(process, verb, errors);
      }
      return result;
    } catch (IOException e) {
      if (output.ended) {
        check(process, verb, errors);
      }
      throw new CommandException(
          ExitCode.UNAVAILABLE, "kubectl %s broke off: %s".formatted(verb, e.getMessage()), e);
    } finally {
      Children.end(process);
    }
  }

  private Process start(String verb, String timeout, String... arguments) {
    var command = new ArrayList<>(List.of("kubectl", verb, "--request-timeout=" + timeout));
    command.addAll(options);
    if (WRITES.contains(verb)) {
      command.add(FIELD_MANAGER);
    }
    command.addAll(List.of(arguments));
    try {
      return new ProcessBuilder(command).start();
    } catch (IOException e) {
      throw new CommandException(
          ExitCode.UNAVAILABLE,
          "kubectl can't be run (%s). Put it on PATH.".formatted(e.getMessage()),
          e);
    }
  }

  private static void feed(Process process, String input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // kubectl has ended without reading, and its exit code and message say why.
    }
  }

  private static String complaints(Process process) {
    return process
        .errorReader(UTF_8)
        .lines()
        .filter(line -> !LOG_LINE.matcher(line).matches())
        .collect(joining(" "));
  }

  private static void check(Process process, String verb, CompletableFuture<String> errors) {
    if (process.onExit().join().exitValue() != 0) {
      String words = errors.join();
      throw new CommandException(
          REFUSAL.matcher(words).find() ? ExitCode.REFUSED : ExitCode.UNAVAILABLE,
          "kubectl %s failed. %s".formatted(verb, words));
    }
  }

  /** Tells a reader that reached the end from one that had seen enough. */
  private static final class Tracked extends FilterInputStream {
    private boolean ended;

    Tracked(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      return note(super.read());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return note(super.read(bytes, offset, length));
    }

    private int note(int result) {
      ended |= result < 0;
      return result;
    }
  }
}
