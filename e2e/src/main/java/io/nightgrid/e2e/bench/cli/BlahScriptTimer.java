package io.nightgrid.e2e.bench.cli;

import io.nightgrid.e2e.cluster.LocalKubectl;
import io.nightgrid.e2e.fixtures.FakeBlahpd;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ProcessSandbox;
import io.nightgrid.e2e.process.UncheckedFiles;
import java.util.Map;
import java.util.TreeMap;

/** Takes grid jobs through BLAH's scripts, and notes each script's slowest answer. */
final class BlahScriptTimer {
  static final int JOBS = 5;

  private final Map<String, Long> slowest = new TreeMap<>();
  private final FakeBlahpd blahpd;

  private BlahScriptTimer(FakeBlahpd blahpd) {
    this.blahpd = blahpd;
  }

  /** Returns milliseconds, by the names of the figures. */
  static Map<String, Long> measure(LocalKubectl admin, ProcessSandbox sandbox) {
    admin.run("apply", "--filename=" + CheckoutPaths.file("examples/grid/queues.yaml"));
    var timer = new BlahScriptTimer(new FakeBlahpd(sandbox, admin.kubeconfig()));
    UncheckedFiles.write(timer.blahpd.home.resolve("needs"), "VirtualOrganisation='atlas'\n");
    for (int job = 0; job < JOBS; job++) {
      timer.runJob("grid_" + job);
    }
    return timer.slowest;
  }

  private void runJob(String name) {
    call("ping", "");
    String id = FakeBlahpd.rest(call("submit", "-C needs -c /bin/true -s no -j " + name));
    call("status", "dyna/" + id);
    call("hold", id + " 1");
    call("resume", id);
    call("cancel", id);
  }

  private String call(String verb, String arguments) {
    long began = System.nanoTime();
    String answer = blahpd.call(verb, arguments).orFail();
    slowest.merge(verb + "ScriptMillis", (System.nanoTime() - began) / 1_000_000, Math::max);
    return answer;
  }
}
