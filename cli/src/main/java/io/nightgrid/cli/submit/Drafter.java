package io.nightgrid.cli.submit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.BatchException;
import io.nightgrid.batch.TranslatedJob;
import io.nightgrid.batch.lsf.LsfQuantityParser;
import io.nightgrid.batch.lsf.LsfScriptReader;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.JobNames;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Makes a draft of each input file, with no cluster. */
record Drafter(Request request, Consumer<String> warn) {
  Draft single(Path typed) {
    Path file = Places.readableInput(typed);
    Draft draft = draft(file, Path.of("").toAbsolutePath());
    store(draft, "");
    return draft;
  }

  /** Each draft is named for what sets its file apart from the others. */
  List<Draft> sweep(List<Path> files) {
    Path common = Places.commonFolder(files);
    List<String> names = Names.ofVariants(common, files);
    return IntStream.range(0, files.size())
        .mapToObj(index -> member(Places.readableInput(files.get(index)), names.get(index), common))
        .toList();
  }

  private Draft member(Path file, String name, Path common) {
    Draft draft = draft(file, Places.folderOf(file));
    Path folder = folderOr(Places.workFolderOf(file));
    store(draft, folder.startsWith(common) ? common.relativize(folder).toString() : "");
    return new Draft(draft.manifest(), name, draft.folder(), draft.input(), draft.script());
  }

  private Draft draft(Path file, Path scriptFolder) {
    try {
      if (LsfScriptReader.isScript(file)) {
        if (request.s3().url != null) {
          throw new CommandException(
              Exit.REFUSED,
              file + " is an LSF script, which runs in a shared folder. Leave --s3 out.");
        }
        Path folder = folderOr(scriptFolder);
        TranslatedJob script = LsfScriptReader.read(file, folder, slots());
        script.warnings().forEach(warn);
        return new Draft(script.job(), Names.ofScript(script.job()), folder, null, file);
      }
    } catch (BatchException e) {
      throw new CommandException(Exit.REFUSED, String.valueOf(e.getMessage()), e);
    }
    Path folder = folderOr(Places.workFolderOf(file));
    if (folder.toString().chars().anyMatch(c -> c < ' ')) {
      throw new CommandException(
          Exit.REFUSED, "The path " + folder + " has a control character. Rename the folder.");
    }
    var draft = new Draft(Draft.blank(), Names.ofInput(file), folder, file);
    draft.spec().putObject("storage").put("path", folder.toString());
    draft.spec().put("input", Places.inputName(folder, file));
    return draft;
  }

  /** A script's span and memory are shared out among its slots, so it must know their number. */
  private List<BatchDirective> slots() {
    Integer ranks = request.job().ranks;
    if (ranks == null) {
      return List.of();
    }
    long count = Values.within("--ranks", ranks, LsfQuantityParser.MAX_SLOTS);
    return List.of(new BatchDirective("--ranks", "-n", Long.toString(count)));
  }

  private Path folderOr(Path usual) {
    Path given = request.inputs().folder;
    return given == null ? usual : Places.absolute(given);
  }

  /** Moves the job's folder to the object store, if there is one, below its URL. */
  private void store(Draft draft, String below) {
    S3Options options = request.s3();
    if (options.url == null || options.secret == null) {
      return;
    }
    String url =
        Values.like(
            "--s3",
            options.url.replaceFirst("/+$", "") + (below.isEmpty() ? "" : "/" + below),
            "s3://[a-z0-9][-.a-z0-9]{1,61}[a-z0-9](/[^\\x00-\\x1f]*)?",
            "a bucket and a folder, such as s3://crash/front-offset");
    ObjectNode s3 = draft.spec().putObject("storage").putObject("s3").put("url", url);
    if (options.endpoint != null) {
      String wanted = "a server, such as https://s3.example.com";
      s3.put(
          "endpoint",
          Values.like("--s3-endpoint", options.endpoint, "https?://[^\\s/@]+/?", wanted));
    }
    if (options.region != null) {
      s3.put("region", Values.like("--s3-region", options.region, "[-\\w]+", "one like eu-west-1"));
    }
    s3.put("secretName", JobNames.typed(options.secret));
  }
}
