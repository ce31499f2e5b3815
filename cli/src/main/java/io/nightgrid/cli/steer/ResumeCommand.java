package io.nightgrid.cli.steer;

import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Streams;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The help of {@code kubectl nightgrid resume}. */
@Command(
    name = "resume",
    description = {
      "Puts suspended jobs back in the queue.",
      "They go on from their last checkpoint. One that rests because an input has changed takes the change.",
      "Clears spec.suspend, and renews spec.inputList."
    },
    footer = {
      "  kubectl nightgrid resume front-offset",
      "  kubectl nightgrid resume -l project=suv"
    })
public final class ResumeCommand implements Callable<Exit> {
  @Option(
      names = "--accept-changes",
      description = "Have a job that is held or waits take its inputs as they are now.")
  private boolean acceptChanges;

  @Mixin private Targets targets = new Targets();
  @Mixin private Streams streams = new Streams();

  @Override
  public Exit call() {
    return targets.make(
        acceptChanges ? Change.ACCEPT : Change.RESUME,
        new InputRenewal(acceptChanges, streams.err()));
  }
}
