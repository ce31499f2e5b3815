package io.nightgrid.kubectl;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import io.nightgrid.common.DaemonThreads;
import io.nightgrid.kubectl.KubectlException.Kind;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Runs kubectl as a child process. No shell reads its arguments.
 *
 * @param executable a path, or a name on the PATH
 * @param timeLimit when {@link #run} kills kubectl; null to rely on kubectl's request timeout
 */
public record KubectlProcess(String executable, List<String> options, @Nullable Duration timeLimit)
    implements Kubectl {
  /** kubectl's log lines, such as "E0312 09:14:02.1 ...", repeat its last line at length. */
  private static final Predicate<String> IS_LOG_LINE =
      Pattern.compile("[EWI]\\d{4} \\d\\d:.*").asMatchPredicate();

  private static final Pattern REFUSAL =
      Pattern.compile(
          "Error from server(?! \\((ServiceUnavailable|InternalError|Timeout|TooManyRequests))"
              + "|is invalid|must be logged in");

  private static final Set<String> WRITES = Set.of("create", "patch");

  /** Flux removes every field that a manager whose name starts with "kubectl" has set. */
  private static final String FIELD_MANAGER = "--field-manager=nightgrid";

  /** These are ended at exit, so that no watch outlives the command. */
  private static final Set<Process> STREAMING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> STREAMING.forEach(Process::destroy)));
  }

  @Override
  public Kubectl inAnyNamespace() {
    return options.indexOf("-n") == 0
        ? new KubectlProcess(executable, options.subList(2, options.size()), timeLimit)
        : this;
  }

  @Override
  public String run(String input, String verb, String... arguments) {
    Process process = start(verb, "60s", arguments);
    Reader<String> asText = output -> new String(output.readAllBytes(), UTF_8);
    if (timeLimit == null) {
      return communicate(process, verb, input, asText);
    }
    try {
      return DaemonThreads.call("kubectl", () -> communicate(process, verb, input, asText))
          .orTimeout(timeLimit.toMillis(), MILLISECONDS)
          .join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof KubectlException failure) {
        throw failure;
      }
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.toHandle().destroyForcibly();
      String message =
          "%s gave no answer within %d s.".formatted(executable, timeLimit.toSeconds());
      throw new KubectlException(Kind.TIMED_OUT, message, e);
    }
  }

  @Override
  public <T> T stream(Reader<T> reader, String verb, String... arguments) {
    Process process = start(verb, "0", arguments);
    STREAMING.add(process);
    return communicate(process, verb, "", reader);
  }

  private Process start(String verb, String requestTimeout, String... arguments) {
    var command = new ArrayList<>(List.of(executable, verb, "--request-timeout=" + requestTimeout));
    command.addAll(options);
    if (WRITES.contains(verb)) {
      command.add(FIELD_MANAGER);
    }
    command.addAll(List.of(arguments));
    try {
      return new ProcessBuilder(command).start();
    } catch (IOException e) {
      String message = "kubectl can't be run (%s). Put it on PATH.".formatted(e.getMessage());
      throw new KubectlException(Kind.NOT_STARTED, message, e);
    }
  }

  private static <T> T communicate(Process process, String verb, String input, Reader<T> reader) {
    CompletableFuture<String> errors =
        DaemonThreads.call("kubectl-stderr", () -> readErrors(process));
    DaemonThreads.start("kubectl-stdin", () -> writeInput(process, input));
    var output = new EndTrackingStream(process.getInputStream());
    try {
      T result = reader.read(output);
      if (output.ended) {
        checkExit(process, verb, errors);
      }
      return result;
    } catch (IOException e) {
      if (output.ended) {
        checkExit(process, verb, errors);
      }
      String message = "kubectl %s broke off: %s".formatted(verb, e.getMessage());
      throw new KubectlException(Kind.FAILED, message, e);
    } finally {
      STREAMING.remove(process);
      process.destroy();
    }
  }

  private static void writeInput(Process process, String input) {
    try (OutputStream in = process.getOutputStream()) {
      in.write(input.getBytes(UTF_8));
    } catch (IOException e) {
      // kubectl has ended without reading, and its exit code and message say why.
    }
  }

  private static String readErrors(Process process) {
    return process.errorReader(UTF_8).lines().filter(IS_LOG_LINE.negate()).collect(joining("\n"));
  }

  private static void checkExit(Process process, String verb, CompletableFuture<String> errors) {
    if (process.onExit().join().exitValue() != 0) {
      String text = errors.join();
      Kind kind = REFUSAL.matcher(text).find() ? Kind.REFUSED : Kind.FAILED;
      throw new KubectlException(kind, verb, text);
    }
  }

  /** Tells a reader that reached the end from one that stopped early. */
  private static final class EndTrackingStream extends FilterInputStream {
    private boolean ended;

    EndTrackingStream(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      return track(super.read());
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      return track(super.read(bytes, offset, length));
    }

    private int track(int result) {
      ended |= result < 0;
      return result;
    }
  }
}
