package io.nightgrid.launcher.dialect.batch.commands;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.launcher.task.CommandUsageException;
import io.nightgrid.launcher.task.ProcessContext;
import io.nightgrid.launcher.task.ResourceLimits;
import io.nightgrid.launcher.task.TaskPlan;
import io.nightgrid.protocol.order.GangOrder;
import io.nightgrid.protocol.order.GangOrder.Member;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A job of five tasks with two cores each: two, two and one on its hosts. */
class SrunCommandTest {
  private static final List<Member> HOSTS =
      List.of(
          new Member("a.corp", "", 4), new Member("b.corp", "", 4), new Member("c.corp", "", 2));

  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          solver -n 1                        | 00112
          -n3 solver                         | 012
          -N2 solver                         | 0011
          -N 1 -n 2 -ul solver               | 00
          --ntasks-per-node=1 solver         | 012
          --tasks-per-node 1 --nodes=2-3 x   | 01
          -c 4 solver                        | 01
          -c1 -n 10 --cpu_bind=cores -K1 x   | 0000111122
          -w C,b.corp -n 2 solver            | 12
          -r 2 -N1 -n1 -- solver             | 2
          -O -n 6 solver                     | 001122
          """)
  void tasksGoToTheHostsThatTheOptionsAskFor(String words, String hosts) throws Exception {
    assertThat(plan(words).tasks().stream().map(task -> "" + task.host()).collect(joining()))
        .isEqualTo(hosts);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -n 6 solver          | 6 tasks don't fit
          -N 4 solver          | don't fit
          -c 99999 -n 99999 x  | don't fit
          -n two solver        | Give a whole number
          -n                   | Give -n a value
          -n 2                 | Give a program
          --gres=gpu:1 solver  | lacks the option --gres
          -w d solver          | Name one of a.corp, b.corp, c.corp
          -o out-%q solver     | can't hold %q
          """)
  void callThatCannotBeHonouredIsRefusedWithTheCause(String words, String message) {
    assertThatThrownBy(() -> plan(words))
        .isInstanceOf(CommandUsageException.class)
        .hasMessageContaining(message);
  }

  private TaskPlan plan(String words) throws Exception {
    var gang = new GangOrder(HOSTS, "test", 1, null, Duration.ZERO, null);
    var caller =
        new ProcessContext(Map.of(), folder.toString(), null, new ResourceLimits(Map.of()));
    return new SrunCommand(gang, TaskLayout.of(HOSTS, 2), folder)
        .plan(List.of(words.split(" ", -1)), caller);
  }
}
