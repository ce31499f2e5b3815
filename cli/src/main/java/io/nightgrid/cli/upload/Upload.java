package io.nightgrid.cli.upload;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.shell.CommandException;
import io.nightgrid.cli.shell.Exit;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.cli.shell.ProgressBar;
import io.nightgrid.cli.storage.BarMeter;
import io.nightgrid.cli.storage.JobFolder;
import io.nightgrid.launcher.Disk;
import io.nightgrid.launcher.JobException;
import io.nightgrid.launcher.store.InputList;
import io.nightgrid.launcher.store.S3Uploader;
import io.nightgrid.protocol.order.JobOrder;
import java.io.IOException;
import java.nio.file.Path;

/** Sends the inputs of a job in S3, before the job is created. */
public final class Upload {
  private Upload() {}

  /**
   * Uploads a list and its files, and returns how many files were not there already.
   *
   * @param job its manifest
   * @param overwrite whether to replace objects that differ and that Nightgrid didn't upload
   */
  public static int inputs(
      Kubectl kubectl,
      JsonNode job,
      Path folder,
      InputList list,
      boolean overwrite,
      ProgressBar bar) {
    var target = new JobFolder(kubectl, job);
    JobOrder.S3 s3 = target.s3();
    try {
      return new S3Uploader(s3, target.credentials(s3), new BarMeter(bar, "Uploading"))
          .send(folder, list, overwrite);
    } catch (JobException e) {
      throw JobFolder.refused(e);
    } catch (IOException e) {
      throw new CommandException(
          Exit.UNAVAILABLE,
          "The inputs did not all reach %s. Submit again to send the rest. %s"
              .formatted(s3.url(), Disk.explain(e)),
          e);
    }
  }
}
