package io.nightgrid.launcher.app;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.nightgrid.protocol.order.CommandOrder;
import io.nightgrid.protocol.order.CommandOrder.BatchSystem;
import io.nightgrid.protocol.order.OrderSecretVariables;
import io.nightgrid.protocol.order.SubmitterEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;

/** A batch script as {@code submit} sends it. Its output and errors go to the file "out". */
final class TestScript {
  final List<String> environment = new ArrayList<>(List.of("PATH=/usr/bin:/bin"));
  Map<String, Long> limits = Map.of();
  boolean append;

  /** Returns the lines of "out", but for a warning that Open MPI gives when it loses a race. */
  static List<String> outputOf(TestJob job) throws IOException {
    return Files.readAllLines(job.folder.resolve("out"), ISO_8859_1).stream()
        .filter(line -> !line.contains("Warning: setpgid"))
        .toList();
  }

  /** Makes the job run this script, whose text has one character for each byte. */
  void submit(TestJob job, BatchSystem system, String text) throws Exception {
    byte[] bytes = text.getBytes(ISO_8859_1);
    TestJob.open(Files.write(job.folder.resolve("script"), bytes));
    String sha256 = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes));
    var out = new CommandOrder.Stream("out", append);
    job.solver = TestJob.solver("Command", "/bin/sh", null);
    job.input = "";
    job.podName = "pod-%s-%d-%d";
    job.command =
        new CommandOrder(
            null,
            null,
            null,
            job.folder.toString(),
            3600,
            null,
            out,
            out,
            List.of(),
            List.of(),
            null,
            new CommandOrder.ScriptFile("script", sha256),
            system,
            null,
            "environment",
            limits);
    SubmitterEnvironment.of(String.join("\0", environment).getBytes(ISO_8859_1))
        .toSecretData()
        .forEach(
            (key, value) -> job.secrets.put(OrderSecretVariables.environmentVariable(key), value));
  }
}
