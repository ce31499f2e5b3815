package io.nightgrid.bridge.service;

import static org.assertj.core.api.Assertions.assertThat;

import io.nightgrid.bridge.BridgeFixtures;
import io.nightgrid.bridge.RecordedCommands;
import io.nightgrid.bridge.config.BridgeConfig;
import io.nightgrid.bridge.plan.BridgeSnapshot;
import io.nightgrid.bridge.plan.FreeDesktops;
import io.nightgrid.bridge.slurm.SlurmBatchSystem;
import io.nightgrid.bridge.socket.BridgeSocket;
import io.nightgrid.bridge.socket.RunReply;
import io.nightgrid.bridge.socket.RunRequest;
import io.nightgrid.bridge.system.QueuedJob;
import io.nightgrid.kubectl.Kubectl;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BridgeServiceTest {
  private static final String ROW =
      "%d|ada|crash|main|PENDING|Priority|9|0|1000|N/A|10:00:00|4|1|0|1|1|1|1|||||||OK|0|node=1||\n";
  private static final String POOLS =
      """
      {"items":[{"metadata":{"name":"studio"},"status":{"conditions":[{"type":"Lending","status":"True"}]}}]}""";
  private static final String NODE =
      """
      {"metadata":{"name":"ws-%d","labels":{"nightgrid.io/role":"desktop","node-restriction.kubernetes.io/nightgrid-pool":"studio"}},
       "status":{"allocatable":{"cpu":"4"},"conditions":[{"type":"NightgridAvailable","status":"True"}]}}""";

  @TempDir Path folder;

  @Test
  void passOverTenThousandJobsMakesAFixedNumberOfCallsAndOneForEachMove() {
    String rows =
        IntStream.rangeClosed(1, 10_000).mapToObj(ROW::formatted).collect(Collectors.joining());
    var slurm =
        new RecordedCommands(
            call ->
                call.startsWith("env")
                    ? RecordedCommands.squeueAnswer(call, rows)
                    : "#!/bin/sh\nnightgrid run $SOLVER\n");
    Kubectl kubectl =
        (input, verb, arguments) ->
            arguments[0].endsWith("desktoppools")
                ? POOLS
                : arguments[0].contains("/nodes")
                    ? "{\"items\":[%s,%s]}".formatted(NODE.formatted(1), NODE.formatted(2))
                    : "{}";
    BridgeConfig config =
        BridgeConfig.parse("f", "partitions: main\nsolvers: " + folder.resolve("solvers.json"));
    var bridge =
        new BridgeService(
            config, new SlurmBatchSystem(slurm, config), kubectl, new BridgeMetrics(), line -> {});

    bridge.pass();
    assertThat(slurm.calls).hasSize(1 + BridgeService.SCRIPTS_PER_PASS + 2);

    bridge.dryRun();
    slurm.calls.clear();
    bridge.pass();
    assertThat(slurm.calls)
        .hasSize(1 + 2)
        .endsWith(
            "scontrol update job=1 partition=nightgrid",
            "scontrol update job=2 partition=nightgrid");
  }

  @Test
  void requestForAnotherUsersJobIsRefusedByThePeersCredentials() throws Exception {
    var jobs = Map.of("1", BridgeFixtures.job("1", "nightgrid", QueuedJob.State.RUNNING));
    var inbox = new RunRequestInbox("nightgrid");
    inbox.setSnapshot(
        new BridgeSnapshot(
            BridgeFixtures.NOW,
            jobs,
            Map.of(),
            Map.of(),
            Map.of(),
            Map.of(),
            List.of(),
            new FreeDesktops(List.of(), false)));
    Path socket = folder.resolve("socket");

    try (var server = BridgeSocket.serve(socket, inbox::answer)) {
      assertThat(server.isOpen()).isTrue();
      assertThat(BridgeSocket.ask(socket, new RunRequest(1, "1", "0123abcd", null, null, null)))
          .isEqualTo(
              RunReply.of(
                  RunReply.State.REFUSED,
                  "Job 1 is not %s's.".formatted(Files.getOwner(folder).getName())));
    }
    assertThat(inbox.take(jobs)).isEmpty();
  }
}
