package io.nightgrid.e2e.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import io.nightgrid.e2e.process.CheckoutPaths;
import io.nightgrid.e2e.process.ForegroundProcess;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A short {@code make soak}, with the seed and the kinds of fault that have broken a promise. */
@Tag("soak")
class SoakIT {
  @Test
  void shortNightOfFaultsBreaksNoPromise() {
    assumeTrue(new UnixSystem().getUid() == 0, "The soak test needs root.");

    ForegroundProcess.Result run =
        ForegroundProcess.run(
            CheckoutPaths.file("hack/soak").toString(),
            "--seed=1",
            "--faults=8",
            "--only=owner_returns,launcher_killed,api_server_killed,etcd_killed,job_replaced,store_full,scratch_full,clock_jumps",
            "--jobs=impact,ls_dyna,slurm");

    assertThat(run.orFail()).endsWith("\"faults\":8,\"violations\":0}");
  }
}
