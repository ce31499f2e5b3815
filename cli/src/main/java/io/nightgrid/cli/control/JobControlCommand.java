package io.nightgrid.cli.control;

import static io.nightgrid.cli.command.CommandException.usage;

import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.JobPrinter;
import io.nightgrid.cli.job.JobQuery;
import io.nightgrid.cli.options.AbstractClusterVerb;
import io.nightgrid.cli.options.DryRunOption;
import io.nightgrid.cli.options.OutputOption;
import io.nightgrid.cli.options.SelectorOptions;
import io.nightgrid.cli.users.UserDirectory;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that change jobs. They share their options, and each applies one control. */
public abstract class JobControlCommand extends AbstractClusterVerb {
  @Parameters(
      paramLabel = "JOB",
      description = "The jobs or sweeps, unless an option chooses them.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--sweep", paramLabel = "SWEEP", description = "The jobs of this sweep.")
  private @Nullable String sweep;

  @Option(
      names = "--all",
      description = "All your jobs in the namespace. For a job manager, everybody's.")
  private boolean all;

  @Option(
      names = {"-u", "--user"},
      paramLabel = "USER",
      description = "The jobs of this user, by name or id.")
  private @Nullable String user;

  @Mixin private SelectorOptions selection = new SelectorOptions();
  @Mixin private DryRunOption dryRun = new DryRunOption();
  @Mixin private OutputOption output = new OutputOption();

  ExitCode apply(JobControl control, @Nullable InputListRenewal renewal) {
    boolean chosen = all || sweep != null || user != null || !selection.selector().isEmpty();
    if (names.isEmpty() != chosen) {
      throw usage("Either name the jobs, or choose them with --sweep, --user, -l or --all.");
    }
    if (!chosen && selection.allNamespaces()) {
      throw usage("Many namespaces may have a job of that name. Give -n in place of -A.");
    }
    JobQuery query = JobQuery.of(cluster, selection, sweep, names);
    if (user != null) {
      query = query.ofUser(UserDirectory.read(query.kubectl(), query.namespace()).uidOf(user));
    }
    var printer = new JobPrinter(output, out());
    return new JobPatcher(control, renewal, query, dryRun.mode(), printer, err()).run();
  }

  /** The help of {@code kubectl nightgrid suspend}. */
  @Command(
      name = "suspend",
      description = {
        "Has jobs checkpoint and leave their hosts.",
        "They hold no hosts and no licences until you resume them.",
        "Sets spec.suspend."
      },
      footer = {
        "  kubectl nightgrid suspend front-offset",
        "  kubectl nightgrid suspend --sweep door"
      })
  public static final class Suspend extends JobControlCommand {

    @Override
    public ExitCode call() {
      return apply(JobControl.SUSPEND, null);
    }
  }

  /** The help of {@code kubectl nightgrid resume}. */
  @Command(
      name = "resume",
      description = {
        "Puts suspended jobs back in the queue.",
        "They go on from their last checkpoint. One that was suspended because an input has changed takes the change.",
        "Clears spec.suspend, and renews spec.inputList."
      },
      footer = {
        "  kubectl nightgrid resume front-offset",
        "  kubectl nightgrid resume -l project=suv"
      })
  public static final class Resume extends JobControlCommand {
    @Option(
        names = "--accept-changes",
        description = "Have a job that is held or waits take its inputs as they are now.")
    private boolean acceptChanges;

    @Override
    public ExitCode call() {
      return apply(
          acceptChanges ? JobControl.ACCEPT : JobControl.RESUME,
          new InputListRenewal(acceptChanges, err()));
    }
  }

  /** The help of {@code kubectl nightgrid stop}. */
  @Command(
      name = "stop",
      description = {
        "Ends jobs after a last dump, and keeps their results.",
        "Another job can start from that dump, with submit --restart-from.",
        "Sets spec.stop."
      },
      footer = {
        "  kubectl nightgrid stop front-offset",
        "  kubectl nightgrid stop --sweep door --dry-run"
      })
  public static final class Stop extends JobControlCommand {

    @Override
    public ExitCode call() {
      return apply(JobControl.STOP, null);
    }
  }

  /** The help of {@code kubectl nightgrid retry}. */
  @Command(
      name = "retry",
      description = {
        "Runs jobs again, from their last checkpoint.",
        "It is for jobs that have failed, stopped or been cancelled.",
        "A job takes a correction to its inputs, unless its checkpoint holds the earlier text.",
        "Raises spec.retry, and renews spec.inputList."
      },
      footer = {"  kubectl nightgrid retry front-offset", "  kubectl nightgrid retry --sweep door"})
  public static final class Retry extends JobControlCommand {
    @Option(
        names = "--keep-inputs",
        description =
            "Go on from the checkpoint or with the script, without a later change to the files.")
    private boolean keepInputs;

    @Override
    public ExitCode call() {
      return apply(JobControl.RETRY, keepInputs ? null : new InputListRenewal(true, err()));
    }
  }

  /** The help of {@code kubectl nightgrid cancel}. */
  @Command(
      name = "cancel",
      description = {
        "Ends jobs at once, with no last dump.",
        "What they have already saved is kept.",
        "Sets spec.cancel."
      },
      footer = {
        "  kubectl nightgrid cancel front-offset side-pole",
        "  kubectl nightgrid cancel --sweep door"
      })
  public static final class Cancel extends JobControlCommand {

    @Override
    public ExitCode call() {
      return apply(JobControl.CANCEL, null);
    }
  }

  /** The help of {@code kubectl nightgrid top}. */
  @Command(
      name = "top",
      description = {
        "Moves jobs to the top of the queue.",
        "No running job makes way for them. The API server refuses all but administrators.",
        "Sets spec.top."
      },
      footer = {
        "  kubectl nightgrid top front-offset -n crash",
        "  kubectl nightgrid top front-offset -n crash --undo"
      })
  public static final class Top extends JobControlCommand {
    @Option(names = "--undo", description = "Give the jobs their usual place again.")
    private boolean undo;

    @Override
    public ExitCode call() {
      return apply(undo ? JobControl.UNDO_TOP : JobControl.TOP, null);
    }
  }
}
