package io.nightgrid.cli.submit.options;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.cli.command.CommandException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A command line whose options fit together.
 *
 * @param files the words before {@code --}
 * @param solverArguments the words after it
 */
public record SubmitRequest(
    List<String> files,
    List<String> solverArguments,
    JobInputOptions inputs,
    JobSpecOptions job,
    JobStartOptions start,
    S3UploadOptions s3) {
  public SubmitRequest {
    boolean sweep = !inputs.each.isEmpty();
    boolean restart = inputs.restartFrom != null;
    refuseIf(
        files.size() > 1,
        "Name one input. For many, use --each; put the solver's arguments after --.");
    refuseIf(
        files.isEmpty() && !sweep && !restart,
        "Name the input, as in: kubectl nightgrid submit main.k");
    refuseIf(sweep && !files.isEmpty(), "Give either INPUT or --each.");
    refuseIf(
        Stream.of(sweep, restart, !inputs.vary.isEmpty(), inputs.array != null)
                .filter(given -> given)
                .count()
            > 1,
        "Give only one of --each, --vary, --array and --restart-from.");
    refuseIf(!restart && inputs.restartDeck != null, "--restart-deck needs --restart-from.");
    refuseIf(inputs.name != null && inputs.name.isBlank(), "--name is empty.");
    refuseIf(
        job.checkpointSignal != null
            && job.checkpoint != null
            && job.checkpoint != DynaJobSpec.CheckpointMode.SELF,
        "--checkpoint-signal is for a job that saves its own state. Give --checkpoint self.");

    checkS3Options(s3);
  }

  private static void checkS3Options(S3UploadOptions s3) {
    refuseIf(
        s3.url != null && s3.secret == null,
        "--s3 needs --s3-secret, the Secret from which the job gets the store's key.");
    refuseIf(
        s3.url == null && (s3.secret != null || s3.endpoint != null || s3.region != null),
        "Say where to upload, as in: --s3 s3://crash/front-offset");
  }

  private static void refuseIf(boolean wrong, String message) {
    if (wrong) {
      throw CommandException.usage(message);
    }
  }
}
