package io.nightgrid.batch.script;

import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.ScriptText;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Warns about the commands and comments of a script that may not work as their author expects. */
record ScriptBodyChecker(ScriptText script, ScriptKind kind, DirectiveReport report) {
  private static final Pattern MISSING_LAUNCHER =
      Pattern.compile("(?<![\\w./$-])(jsrun|aprun|ibrun|lrun|lsrun|lsgrun|ccc_mprun|runjob)\\h");
  private static final Pattern LIKE_A_DIRECTIVE = Pattern.compile("(#[ABCHSTU]{3,7})\\h++-");
  private static final Pattern SUBMISSION =
      Pattern.compile("(?:^|[;&|(`])\\h*+(bsub|sbatch|brequeue|scontrol requeue)\\h");

  /** Reports each problem once, at its first line. */
  void check() {
    List<String> lines = script.lines();
    if (lines.stream().noneMatch(ScriptText::isCommand)) {
      report.refuse(script.name() + " holds no command. Add what the job is to run.");
    }
    var reported = new HashSet<String>();
    for (int index = 0; index < lines.size(); index++) {
      Optional<String> note = noteFor(lines.get(index));
      if (note.isPresent() && reported.add(note.get())) {
        report.note(script.location(index) + ": " + note.get());
      }
    }
  }

  private Optional<String> noteForComment(String line) {
    Optional<ScriptKind> owner = ScriptKind.of(line);
    if (owner.isPresent()) {
      return owner
          .filter(other -> other != kind)
          .map(
              other ->
                  "The directives for %s are ignored, and those for %s are read."
                      .formatted(other.title(), kind.title()));
    }
    Matcher misspelled = LIKE_A_DIRECTIVE.matcher(line);
    return misspelled.lookingAt()
        ? Optional.of(
            misspelled.group(1) + " starts a comment. Check its spelling if it is meant to count.")
        : Optional.empty();
  }

  private Optional<String> noteFor(String line) {
    if (!ScriptText.isCommand(line)) {
      return noteForComment(line);
    }
    if (line.endsWith("\r")) {
      return Optional.of("This line ends in a carriage return, which the shell takes as text.");
    }
    Matcher launcher = MISSING_LAUNCHER.matcher(line);
    if (launcher.find()) {
      return Optional.of(
          "Nightgrid has no %s. Start ranks with mpirun, srun or blaunch."
              .formatted(launcher.group(1)));
    }
    Matcher submission = SUBMISSION.matcher(line);
    return submission.find()
        ? Optional.of(
            "%s doesn't reach Nightgrid. For a chain of jobs, use submit --after."
                .formatted(submission.group(1)))
        : Optional.empty();
  }
}
