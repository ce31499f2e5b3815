package io.nightgrid.storage.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.protocol.order.JobOrder.Submission;
import io.nightgrid.protocol.order.SolverCapabilities.InputFormat;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.files.FileNameCodec;
import io.nightgrid.storage.files.SparseOutputStream;
import io.nightgrid.storage.job.InputChangedException;
import io.nightgrid.storage.job.JobSetupException;
import io.nightgrid.storage.testing.JobFolderTestBase;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What reaches a host, from a list as submit records it and from none. */
class InputStagerTest {
  private static final String END = "*CONTROL_TERMINATION\n0.12\n*END\n";

  private final List<String> warnings = new ArrayList<>();

  @TempDir Path root;
  private Path folder;
  private Path run;

  @BeforeEach
  void makeFolders() throws IOException {
    folder = Files.createDirectory(root.resolve("door"));
    run = Files.createDirectory(root.resolve("run"));
  }

  @Test
  void jobThatWaitedForAnotherTakesWhatThatOneWroteByItsOwnRules() throws Exception {
    InputFileList list = InputFileList.deferred(1, InputSelectionRules.DEFAULT.format());
    JobStorageFactory.inputsInFolder(folder).save(list);
    JobOrder job =
        order(
            "job.sh",
            new Submission(
                "crash",
                Instant.EPOCH,
                list.id(),
                null,
                0,
                null,
                false,
                true,
                List.of("results/first"),
                List.of("*.tmp")));
    write("job.sh", "mesh.tmp", "results/first/mesh", "results/other/mesh");

    assertThat(stage(job)).containsOnly("job.sh", "results/first/mesh");
  }

  @Test
  void appliedJobTakesWhatItsManifestIncludesAndExcludes() throws Exception {
    write("job.sh", "mesh.tmp", ".cache/mesh");

    assertThatThrownBy(() -> stage(applied("job.sh", "../other", "*.tmp")))
        .hasMessageContaining("Correct spec.include");
    assertThatThrownBy(() -> stage(applied("job.sh", ".cache", "[")))
        .hasMessageContaining("Correct spec.exclude");
    assertThat(stage(applied("job.sh", "./.cache/", "*.tmp")))
        .containsOnly("job.sh", ".cache/mesh");
  }

  @Test
  void filesThatAppearOrAreOnlyTouchedChangeNothing() throws Exception {
    write("job.sh", "data/a", ".env", "job.sh~", ".job.sh.swp");
    JobOrder job = submit("job.sh");
    write("other.out", "results/second/answer");
    Files.delete(folder.resolve(".job.sh.swp"));
    Files.setLastModifiedTime(folder.resolve("data/a"), FileTime.fromMillis(7000));

    assertThat(stage(job)).containsOnly("job.sh", "data/a", ".env");
  }

  @ParameterizedTest
  @ValueSource(strings = {"data/A", "data/a and more", "", "deleted"})
  void changeToAnyFileOfAScriptIsNamedEvenWithItsTimeKept(String text) throws Exception {
    write("job.sh", "data/a");
    JobOrder job = submit("job.sh");
    Path data = folder.resolve("data/a");
    FileTime time = Files.getLastModifiedTime(data);
    Files.setLastModifiedTime(Files.writeString(data, text), time);
    if (text.equals("deleted")) {
      Files.delete(data);
    }

    assertChanged(job, "data/a");
  }

  @Test
  void deckRunsWithoutAChangedFileThatItDoesNotName() throws Exception {
    write("steel.k", "right.k", "airbag.dat");
    deck("*INCLUDE\nsteel.k\n");
    JobOrder job = submit("main.k");
    Files.writeString(folder.resolve("right.k"), "edited");

    assertThat(stage(job)).containsOnly("main.k", "steel.k", "airbag.dat");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void changeToAnIncludeOutsideTheFolderIsNamed(boolean absolute) throws Exception {
    Path steel = Files.writeString(root.resolve("steel.k"), "*MAT_1\n");
    deck("*INCLUDE\n" + (absolute ? steel : "../steel.k") + "\n");
    JobOrder job = submit("main.k");
    Files.writeString(steel, "*MAT_2\n");

    assertChanged(job, "steel.k");
  }

  @Test
  void newFileThatWouldReplaceAnIncludeIsAChange() throws Exception {
    write("library/steel.k");
    deck("*INCLUDE_PATH\nlibrary\n*INCLUDE\nsteel.k\n");
    JobOrder job = submit("main.k");
    write("steel.k");

    assertChanged(job, "steel.k");
  }

  @Test
  void identicalFolderWithoutTheListIsAFaultOfTheHost() throws Exception {
    write("job.sh");
    JobOrder job = submit("job.sh");
    JobStorage running = JobStorageFactory.forJob(job);
    running.inputs().copyTo(Files.createDirectory(root.resolve("first")), InputFormat.OTHER);
    Files.move(folder.resolve(".nightgrid"), root.resolve("gone"));

    assertThatThrownBy(() -> stage(job))
        .isInstanceOf(IOException.class)
        .hasMessageContainingAll("Mount the folder", "git clean");
    running.inputs().copyTo(run, InputFormat.OTHER);
    assertThat(run.resolve("job.sh")).hasContent("job.sh");
  }

  @Test
  void hiddenFoldersGoOnlyWhenAsked() throws Exception {
    write("job.sh", ".git/config", ".ssh/id_rsa", ".venv/bin/python", "old/d3plot01");
    var selection =
        new InputSelectionRules(InputFormat.OTHER, List.of(".venv"), List.of("d3plot*"));

    assertThat(stage(submit("job.sh", selection))).containsOnly("job.sh", ".venv/bin/python");
    assertThat(warnings).singleElement().asString().contains(": .ssh.", "--include");
  }

  @Test
  void deckInAHomeTakesOnlyWhatItNames() throws Exception {
    write(".profile", ".netrc", ".kube/config", "Mail/inbox", "mbox", "parts/steel.k");
    deck("*INCLUDE\nparts/steel.k\n");

    assertThat(stage(submit("main.k"))).containsOnly("main.k", "parts/steel.k");
    assertThat(stage(applied("main.k", Instant.now(), 0))).containsOnly("main.k", "parts/steel.k");
  }

  @Test
  void caseKeepsItsModesAndEmptyFoldersButNotItsResults() throws Exception {
    write("Allrun", "system/secret", "results/first/log");
    Files.createDirectory(folder.resolve("constant"));
    Map<String, String> modes = Map.of("Allrun", "rwxr-x---", "system/secret", "r--------");
    for (var mode : modes.entrySet()) {
      Files.setPosixFilePermissions(
          folder.resolve(mode.getKey()), PosixFilePermissions.fromString(mode.getValue()));
    }

    assertThat(stage(submit("."))).containsOnly("Allrun", "system/secret");
    assertThat(run.resolve("constant")).isEmptyDirectory();
    for (var mode : modes.entrySet()) {
      assertThat(Files.getPosixFilePermissions(run.resolve(mode.getKey())))
          .isEqualTo(PosixFilePermissions.fromString(mode.getValue()));
    }
  }

  @Test
  void nameThatIsNotUtf8IsCopied() throws Exception {
    write("job.sh");
    Path latin1 = FileNameCodec.pathOf("T\uEFFCr/Ma\uEFDF");
    Files.createDirectory(folder.resolve(latin1).getParent());
    Files.writeString(folder.resolve(latin1), "100");

    stage(submit("job.sh"));

    assertThat(run.resolve(latin1)).hasContent("100");
  }

  @Test
  void resumeChecksOnlyWhatNoCheckpointHolds() throws Exception {
    Path potential = Files.writeString(root.resolve("forces.in"), "units lj\n");
    Path input = Files.writeString(folder.resolve("in.melt"), "include " + potential + "\n");
    var lammps = new InputSelectionRules(InputFormat.LAMMPS, List.of(), List.of());
    InputStager inputs = JobStorageFactory.forJob(submit("in.melt", lammps)).inputs();
    Files.writeString(input, "edited");
    inputs.checkReadInPlace();
    Files.writeString(potential, "units si\n");

    assertThatThrownBy(inputs::checkReadInPlace)
        .isInstanceOf(InputChangedException.class)
        .hasMessageContaining("forces.in has changed");
  }

  @Test
  void sparseFileStaysSparse() throws Exception {
    try (var file = new RandomAccessFile(folder.resolve("mesh").toFile(), "rw")) {
      file.seek(20_000_000);
      file.writeBytes("middle");
      file.setLength(40_000_000);
    }

    stage(submit("mesh"));

    assertThat(Files.mismatch(folder.resolve("mesh"), run.resolve("mesh"))).isEqualTo(-1);
    Process du = new ProcessBuilder("du", "-k", "mesh").directory(run.toFile()).start();
    assertThat(du.inputReader().readLine()).matches("[0-9]{1,3}\tmesh");
  }

  @Test
  void holesKeepTheContentHoweverItIsWritten() throws IOException {
    var random = new Random(1);
    for (int round = 0; round < 50; round++) {
      byte[] bytes = new byte[random.nextInt(1, 60_000)];
      random.ints(random.nextInt(8), 0, bytes.length).forEach(at -> bytes[at] = 1);
      try (var out = SparseOutputStream.to(run.resolve("copy"))) {
        for (int at = 0, count; at < bytes.length; at += count) {
          count = Math.min(bytes.length - at, random.nextInt(20_000));
          out.write(bytes, at, count);
        }
      }
      assertThat(run.resolve("copy")).hasBinaryContent(bytes);
    }
  }

  @Test
  void jobWithoutAListGoesByTimesUntilRetryIsRaised() throws Exception {
    write("job.sh");
    // As cp -p or mv would leave it.
    Files.setLastModifiedTime(folder.resolve("job.sh"), FileTime.fromMillis(0));
    Instant before = Instant.now().minusSeconds(60);

    assertChanged(applied("job.sh", before, 0), "job.sh");
    assertThat(stage(applied("job.sh", before, 1))).containsOnly("job.sh");
  }

  @Test
  void jobWithoutAListKeepsTheInputsOfItsFirstStart() throws Exception {
    write("job.sh");
    JobOrder job = applied("job.sh", Instant.now(), 0);
    stage(job);
    write("written-by-the-job");

    assertThat(stage(job)).containsOnly("job.sh");
    Files.writeString(folder.resolve("job.sh"), "edited");
    assertChanged(job, "job.sh");
  }

  @Test
  void folderBeneathAMissingMountIsAFaultOfTheHost() throws IOException {
    String line = "nfs:/proj %s nfs defaults 0 0\n".formatted(root.toRealPath());
    Path fstab = Files.writeString(root.resolve("fstab"), "# " + line + "\n/dev/a / ext4\n" + line);
    Path mounts = Files.writeString(root.resolve("mounts"), "proc /proc proc rw 0 0\n");
    var check = new MissingMountCheck(fstab, mounts);

    assertThatThrownBy(() -> check.check(folder.toRealPath())).hasMessageContaining("not mounted");
    Files.writeString(mounts, line);
    check.check(folder.toRealPath());
  }

  private void assertChanged(JobOrder job, String name) {
    assertThatThrownBy(() -> stage(job))
        .isInstanceOf(InputChangedException.class)
        .hasMessageContaining(name + " has changed");
  }

  private List<String> stage(JobOrder job) throws IOException, JobSetupException {
    run = Files.createTempDirectory(root, "run");
    JobStorage storage = JobStorageFactory.forJob(job);
    storage.open();
    storage.inputs().copyTo(run, InputSelectionRules.guess(job.input()).format());
    return JobFolderTestBase.filesIn(run);
  }

  private JobOrder submit(String input) throws IOException, JobSetupException {
    return submit(input, InputSelectionRules.guess(input));
  }

  private JobOrder submit(String name, InputSelectionRules selection)
      throws IOException, JobSetupException {
    InputFileSource source = JobStorageFactory.inputsInFolder(folder);
    MainInputPath input = MainInputPath.parse(name);
    MainInputAnalysis analysis = source.analyze(selection.format(), input, List.of());
    InputFileList list =
        new InputListRecorder(source, 1, Set.of(), warnings::add)
            .record(input, selection, analysis, List.of());
    source.save(list);
    return order(
        name,
        new Submission(
            "crash", Instant.now(), list.id(), null, 0, null, false, false, List.of(), List.of()));
  }

  private JobOrder applied(String input, Instant createdAt, int retry) {
    return order(
        input,
        new Submission(
            "crash", createdAt, null, null, retry, null, false, false, List.of(), List.of()));
  }

  private JobOrder applied(String input, String include, String exclude) {
    return order(
        input,
        new Submission(
            "crash",
            Instant.EPOCH,
            null,
            null,
            1,
            null,
            false,
            false,
            List.of(include),
            List.of(exclude)));
  }

  private JobOrder order(String input, Submission submission) {
    return JobFolderTestBase.order(
        "job", "uid", 1, new JobOrder.Storage(folder.toString(), null), input, submission);
  }

  private void deck(String cards) throws IOException {
    Files.writeString(folder.resolve("main.k"), "*KEYWORD\n" + cards + END);
  }

  private void write(String... names) throws IOException {
    for (String name : names) {
      Files.createDirectories(folder.resolve(name).getParent());
      Files.writeString(folder.resolve(name), name.endsWith(".k") ? "*MAT_ELASTIC\n" : name);
    }
  }
}
