package io.nightgrid.e2e.bench.cli;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Takes grid jobs through BLAH's scripts, and notes each script's slowest answer. */
final class BlahScriptTimer {
  static final int JOBS = 5;

  private final Map<String, Long> slowest = new TreeMap<>();
  private final LocalKubectl admin;
  private final Path home;

  private BlahScriptTimer(LocalKubectl admin, Path home) {
    this.admin = admin;
    this.home = home;
  }

  /** Returns milliseconds, by the names of the figures. */
  static Map<String, Long> measure(LocalKubectl admin, Path home) {
    admin.run("apply", "--filename=" + CheckoutPaths.file("examples/grid/queues.yaml"));
    UncheckedFiles.write(
        home.resolve("blah.yaml"),
        "vos: {atlas: {namespace: crash, user: 1, group: 1, callers: [%s]}}\n"
            .formatted(ForegroundProcess.run("id", "-u").orFail().strip()));
    UncheckedFiles.write(home.resolve("needs"), "VirtualOrganisation='atlas'\n");
    var gateway = new BlahScriptTimer(admin, home);
    for (int job = 0; job < JOBS; job++) {
      gateway.runJob("grid_" + job);
    }
    return gateway.slowest;
  }

  private void runJob(String name) {
    call("ping");
    String id = call("submit", "-C", "needs", "-c", "/bin/true", "-s", "no", "-j", name);
    String rest = id.substring(id.indexOf('/') + 1);
    call("status", "dyna/" + rest);
    call("hold", rest, "1");
    call("resume", rest);
    call("cancel", rest);
  }

  private String call(String verb, String... arguments) {
    var script = new ProcessBuilder(CheckoutPaths.command("blah/dyna_" + verb + ".sh").toString());
    script.command().addAll(List.of(arguments));
    script
        .environment()
        .putAll(
            Map.of(
                "HOME", home.toString(),
                "PATH", CheckoutPaths.tool("") + ":" + System.getenv("PATH"),
                "KUBECONFIG", admin.kubeconfig().toString(),
                "NIGHTGRID_BLAH_CONFIG", home.resolve("blah.yaml").toString()));
    long began = System.nanoTime();
    String answer = ForegroundProcess.run(script.directory(home.toFile()), "").orFail();
    slowest.merge(verb + "ScriptMillis", (System.nanoTime() - began) / 1_000_000, Math::max);
    return answer;
  }
}
