package io.nightgrid.solverinput.lammps;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What the command line of LAMMPS says.
 *
 * @param variables the values of each {@code -var}
 * @param log the first log's name, or "none"
 * @param unsafe the first option that is not known to resume safely
 */
public record LammpsOptions(
    Map<String, List<String>> variables, String log, Optional<String> unsafe) {
  private static final Set<String> SAFE =
      Set.of(
          "-cite -c -nocite -nc -echo -e -screen -sc -suffix -sf -package -pk -log -l".split(" "));

  public static LammpsOptions parse(List<String> arguments) {
    List<String> args = arguments.stream().map(LammpsSyntax::word).toList();
    var variables = new LinkedHashMap<String, List<String>>();
    String log = "log.lammps";
    Optional<String> unsafe = Optional.empty();
    int at = 0;
    while (at < args.size()) {
      String option = args.get(at);
      boolean isVariable = Set.of("-var", "-v").contains(option) && at + 2 < args.size();
      // A variable's first value may begin with a minus sign.
      int end = at + (isVariable ? 3 : 1);
      while (end < args.size() && !args.get(end).startsWith("-")) {
        end++;
      }
      if (isVariable) {
        variables.putIfAbsent(args.get(at + 1), args.subList(at + 2, end));
      } else if (!SAFE.contains(option)) {
        unsafe = unsafe.or(() -> Optional.of(option));
      } else if (option.startsWith("-l")) {
        log = args.get(end - 1);
      }
      at = end;
    }
    return new LammpsOptions(variables, log, unsafe);
  }
}
