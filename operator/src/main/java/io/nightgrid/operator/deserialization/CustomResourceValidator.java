package io.nightgrid.operator.deserialization;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.nightgrid.api.v1alpha1.DesktopPool;
import io.nightgrid.api.v1alpha1.DynaJob;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.JobQueue;
import io.nightgrid.api.v1alpha1.Solver;
import io.nightgrid.api.v1alpha1.TimeWindow;
import io.nightgrid.operator.mapping.DesktopPoolMapper;
import io.nightgrid.operator.mapping.JobStatusReader;
import io.nightgrid.operator.mapping.KnownJobMapper;
import io.nightgrid.operator.mapping.SpecMapper;
import io.nightgrid.operator.mapping.TimeWindowMapper;
import java.util.Objects;
import java.util.Optional;

/** Maps each resource as it arrives, so that a bad one can't fail a loop over its kind later. */
final class CustomResourceValidator {
  private CustomResourceValidator() {}

  /** Returns "spec" or "status" if that part can't be mapped to the scheduler's model. */
  static Optional<String> faultyPart(HasMetadata resource) {
    if (resource instanceof DynaJob job && fails(() -> readStatus(job))) {
      return Optional.of("status");
    }
    return fails(() -> readSpec(resource)) ? Optional.of("spec") : Optional.empty();
  }

  private static void readSpec(HasMetadata resource) {
    if (resource instanceof DynaJob job) {
      readSpec(job.getSpec());
    } else if (resource instanceof DesktopPool pool) {
      require(DesktopPoolMapper.pool(pool).size() >= 0);
    } else if (resource instanceof Solver solver) {
      SpecMapper.rules(solver);
    } else if (resource instanceof JobQueue queue) {
      SpecMapper.rules(queue);
    } else if (resource instanceof TimeWindow window) {
      TimeWindowMapper.scheduleIfValid(window);
    }
  }

  private static void readSpec(DynaJobSpec spec) {
    require(SpecMapper.resourceRequest(spec).ranks() > 0);
    require(SpecMapper.schedulingOptions(spec).checkpointEvery().toSeconds() > 0);
    require(spec.runAs() != null && spec.storage() != null);
    KnownJobMapper.dependencies(spec);
  }

  private static void readStatus(DynaJob job) {
    JobStatusReader.of(job.getStatus())
        .activeAttempt()
        .map(attempt -> attempt.placement().hosts())
        .ifPresent(hosts -> require(!hosts.isEmpty() && hosts.stream().allMatch(Objects::nonNull)));
  }

  private static void require(boolean sound) {
    if (!sound) {
      throw new IllegalArgumentException();
    }
  }

  private static boolean fails(Runnable reading) {
    try {
      reading.run();
      return false;
    } catch (RuntimeException unsound) {
      return true;
    }
  }
}
