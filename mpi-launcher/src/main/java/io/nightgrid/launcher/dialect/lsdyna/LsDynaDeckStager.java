package io.nightgrid.launcher.dialect.lsdyna;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import io.nightgrid.common.AtomicFiles;
import io.nightgrid.launcher.dialect.lsdyna.run.LsDynaJobContext;
import io.nightgrid.protocol.order.LsDynaOrder;
import io.nightgrid.solverinput.lsdyna.LsDynaDeck;
import io.nightgrid.solverinput.lsdyna.control.RunningRestartCard;
import io.nightgrid.solverinput.lsdyna.include.DeckStagingPlan;
import io.nightgrid.solverinput.lsdyna.pfile.LsDynaPfile;
import io.nightgrid.solverinput.lsdyna.problem.DeckProblem;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.job.PodLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Optional;

/** Checks a deck, and completes its copy in scratch. The user's own files are only read. */
record LsDynaDeckStager(LsDynaJobContext job) {
  static final String PFILE = "nightgrid.pfile";
  static final String WRAPPER = "nightgrid.k";

  /** The restart deck's copy. Checkpoints carry it on, since it holds the new end time. */
  static final String RESTART_DECK = "nightgrid.restart.k";

  /** An outcome keeps only the end of a longer message, and the first error matters most. */
  private static final int MAX_ERROR_CHARS = 800;

  /** Brings in the includes from outside the job's folder, and writes the pfile and any wrapper. */
  LsDynaDeck stage() throws IOException, JobSetupException {
    checkArguments();
    LsDynaPfile pfile = pfile();
    LsDynaDeck deck = LsDynaDeck.read(job.deckFolder().resolve(job.input().name()), pfile);
    check(deck);
    copy(deck.staging());
    new LsDynaLibraryPinner(job).pin(deck);
    boolean leaveOut = !job.settings().lstcReduce() && !pfile.settings().lstcReduce();
    AtomicFiles.write(
        job.workDir().resolve(PFILE),
        leaveOut ? pfile.forRun().replace("lstc_reduce", "") : pfile.forRun());
    if (needsWrapper(deck)) {
      AtomicFiles.write(job.workDir().resolve(WRAPPER), wrapper(deck));
    }
    return deck;
  }

  /** Checks a restart deck, and puts it where every later attempt finds it. */
  void stageRestart(Path deck) throws IOException, JobSetupException {
    checkArguments();
    check(LsDynaDeck.read(deck));
    Files.copy(deck, job.workDir().resolve(RESTART_DECK), REPLACE_EXISTING);
  }

  boolean needsWrapper(LsDynaDeck deck) {
    RunningRestartCard card = deck.runningRestart();
    return job.settings().addRunningRestartCycles() > 0 && (card == null || !card.isActive());
  }

  private void checkArguments() throws JobSetupException {
    if (job.input().isNone()) {
      throw new JobSetupException("An LS-DYNA job needs a deck. Name its main file in spec.input.");
    }
    if (job.option("i").isPresent()) {
      throw new JobSetupException("spec.args holds i=. Remove it: spec.input names the deck.");
    }
    if (job.settings().refuseNoDump() && job.hasNoDumpOption()) {
      throw new JobSetupException(
          "d=nodump in spec.args turns dumps off, so the job can't be checkpointed. Remove it.");
    }
  }

  private LsDynaPfile pfile() {
    Path usual = job.deckFolder().resolve(job.settings().defaultPfile());
    return job.option("p")
        .map(job.deckFolder()::resolve)
        .or(() -> Optional.of(usual).filter(Files::isRegularFile))
        .map(LsDynaPfile::read)
        .orElse(LsDynaPfile.EMPTY);
  }

  private void check(LsDynaDeck deck) throws JobSetupException {
    var errors = new ArrayList<String>();
    for (DeckProblem problem : deck.problems()) {
      boolean allowed =
          problem.kind() == DeckProblem.Kind.DUMPS_DISABLED && !job.settings().refuseNoDump();
      if (problem.isError() && !allowed) {
        errors.add(problem.toString());
      }
      if (job.order().isLeader()) {
        PodLog.info(problem.toString());
      }
    }
    if (!errors.isEmpty()) {
      String all = String.join("\n", errors);
      throw new JobSetupException(
          all.length() <= MAX_ERROR_CHARS
              ? all
              : all.substring(0, MAX_ERROR_CHARS) + "…\nkubectl nightgrid check lists them all.");
    }
  }

  private void copy(DeckStagingPlan plan) throws IOException, JobSetupException {
    for (Path folder : plan.folders()) {
      Files.createDirectories(destinationOf(folder, plan));
    }
    for (DeckStagingPlan.Copy copy : plan.copies()) {
      Path destination = destinationOf(copy.target(), plan);
      FileTime modified = Files.getLastModifiedTime(copy.source());
      boolean staged =
          Files.exists(destination)
              && Files.size(destination) == Files.size(copy.source())
              && Files.getLastModifiedTime(destination).toMillis() == modified.toMillis();
      if (!staged) {
        Files.copy(copy.source(), destination, REPLACE_EXISTING);
        Files.setLastModifiedTime(destination, modified);
      }
    }
    // Where the job's path runs through a link, a name may leave the folder and come back by the
    // folder's real name.
    Path folder = job.workDir();
    for (Path real = plan.root().resolve(plan.workingFolder());
        !real.equals(plan.root());
        real = FileSystemUtil.parentOf(real)) {
      Path alias = folder.resolveSibling(real.getFileName());
      if (!Files.exists(alias)) {
        Files.createSymbolicLink(alias, folder.getFileName());
      }
      folder = FileSystemUtil.parentOf(folder);
    }
  }

  private Path destinationOf(Path target, DeckStagingPlan plan) throws JobSetupException {
    Path destination = job.workDir().resolve(plan.workingFolder().relativize(target)).normalize();
    if (!destination.startsWith(job.root())) {
      throw new JobSetupException(
          ("The deck reaches %s by a relative name that climbs higher than the job's path goes."
                  + " Give spec.storage.path without symbolic links, or use an absolute name.")
              .formatted(plan.root().resolve(target)));
    }
    return destination;
  }

  /** The card is in comma format, which reads the same in standard and long format decks. */
  private String wrapper(LsDynaDeck deck) {
    LsDynaOrder settings = job.settings();
    var lines = new ArrayList<>(deck.header().lines());
    lines.add("*DATABASE_BINARY_RUNRSF");
    lines.add(settings.addRunningRestartCycles() + "," + settings.addRunningRestartFiles());
    lines.add("*INCLUDE");
    // A name may fill 78 columns of a line before " +" continues it.
    lines.add(("./" + job.input().name()).replaceAll("(.{78})(?=.)", "$1 +\n"));
    lines.add("*END\n");
    return String.join("\n", lines);
  }
}
