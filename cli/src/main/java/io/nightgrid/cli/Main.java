package io.nightgrid.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code kubectl nightgrid}. Each verb has a package of its own. */
@Command(
    name = "kubectl nightgrid",
    description = "Works with Nightgrid, which lends idle workstations to an HPC queue.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Main.Version.class,
    subcommands = {CommandLine.HelpCommand.class})
public final class Main {
  private Main() {}

  public static void main(String[] args) {
    System.exit(new CommandLine(new Main()).execute(args));
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"Nightgrid " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
