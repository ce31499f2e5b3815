package io.nightgrid.agent.ownercli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.List;

/**
 * The {@code nightgrid-desktop} command. It hands its arguments to the agent and shows the answer.
 * It ships as this one class, with no library, so that it starts at once.
 */
public final class Main {
  private static final String USAGE =
      """
      Usage: nightgrid-desktop [--socket PATH] COMMAND
        status          Shows whether a job is here, and when the desktop is lent next.
        pause 7d        Keeps jobs away for a time, given in m, h, d or w.
        resume          Ends a pause.
        free-by 05:00   Has jobs gone by this time each morning. "free-by off" undoes it.
      """;

  private Main() {}

  public static void main(String[] args) {
    System.exit(run(List.of(args), System.out, System.err));
  }

  public static int run(List<String> args, PrintStream out, PrintStream err) {
    if (args.contains("--help") || args.contains("-h") || args.contains("help")) {
      out.print(USAGE);
      return 0;
    }
    boolean elsewhere = args.size() > 1 && args.get(0).equals("--socket");
    String socket = elsewhere ? args.get(1) : "/run/nightgrid/owner.sock";
    List<String> words = args.subList(elsewhere ? 2 : 0, args.size());
    try {
      String answer = ask(socket, words.isEmpty() ? "status" : String.join(" ", words));
      int exitCode = answer.charAt(0) - '0';
      (exitCode == 0 ? out : err).print(answer.substring(2));
      return exitCode;
    } catch (IOException e) {
      err.printf(
          "The Nightgrid agent does not answer at %s (%s), so nothing was changed.%n"
              + "No job runs here without it. Try again later, or tell an administrator.%n",
          socket, e.getMessage());
      return 1;
    }
  }

  private static String ask(String socket, String request) throws IOException {
    try (SocketChannel agent = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
      agent.write(UTF_8.encode(request));
      agent.shutdownOutput();
      var answer = new String(Channels.newInputStream(agent).readAllBytes(), UTF_8);
      if (answer.indexOf('\n') != 1) {
        throw new IOException("it hung up");
      }
      return answer;
    }
  }
}
