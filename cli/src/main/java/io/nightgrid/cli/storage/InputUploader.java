package io.nightgrid.cli.storage;

import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.transfer.S3InputSender;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Path;

/** Sends the inputs of a job in S3, before the job is created. */
public final class InputUploader {
  private InputUploader() {}

  /**
   * Uploads a list and its files.
   *
   * @param overwrite whether to replace objects that differ and that Nightgrid didn't upload
   */
  public static void upload(
      Kubectl kubectl,
      DynaJobView job,
      Path folder,
      InputFileList list,
      boolean overwrite,
      ProgressBar bar) {
    var target = new JobStorageLocator(kubectl, job);
    JobOrder.S3 s3 = target.s3();
    try {
      new S3InputSender(s3, target.credentials(s3), new TransferProgressBar(bar, "Uploading"))
          .send(folder, list, overwrite);
    } catch (JobSetupException e) {
      throw CommandException.refused(e);
    } catch (IOException e) {
      throw CommandException.unavailable(
          "The inputs did not all reach %s. Submit again to send the rest. %s"
              .formatted(s3.url(), FileSystemUtil.describe(e)),
          e);
    }
  }
}
