package io.nightgrid.cli.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.nightgrid.api.v1alpha1.S3Storage;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.terminal.ProgressBar;
import io.nightgrid.cli.transfer.S3InputSender;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.Kubectl;
import io.nightgrid.kubectl.KubectlException;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.files.FileSystemUtil;
import io.nightgrid.storage.inputs.InputFileList;
import io.nightgrid.storage.job.JobSetupException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Opens a DynaJob's folder or bucket directly from this machine. */
public record JobStorageLocator(Kubectl kubectl, DynaJobView job) {

  /** Returns the storage as the job's launchers know it. Nothing is written to it. */
  public JobStorage storage() {
    JobOrder.S3 s3 = job.spec().storage().s3() == null ? null : s3();
    String path = Objects.toString(job.spec().storage().path(), "");
    if (s3 == null && !Files.isDirectory(Path.of(path))) {
      throw CommandException.unavailable(
          "The folder of job %s, %s, can't be reached from here. Use a machine that mounts it."
              .formatted(job.name(), path));
    }
    var where = new JobOrder.Storage(s3 == null ? path : null, s3);

    try {
      return JobStorageFactory.forJob(
          JobOrder.forReading(job.name(), job.uid(), where, job.input()),
          s3 == null ? Map.of() : credentials(s3));
    } catch (JobSetupException e) {
      throw CommandException.refused(e);
    }
  }

  /**
   * Sends a list and its files to the job's bucket.
   *
   * @param overwrite whether to replace objects that differ and that Nightgrid didn't upload
   */
  public void uploadInputs(Path folder, InputFileList list, boolean overwrite, ProgressBar bar) {
    JobOrder.S3 s3 = s3();
    try {
      new S3InputSender(s3, credentials(s3), new TransferProgressBar(bar, "Uploading"))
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

  /** Returns the settings of a job in S3, also from a manifest that lacks the schema's defaults. */
  public JobOrder.S3 s3() {
    S3Storage s3 = Objects.requireNonNull(job.spec().storage().s3());
    String region = s3.region().isEmpty() ? "us-east-1" : s3.region();
    return new JobOrder.S3(s3.url(), s3.endpoint(), region, s3.secretName());
  }

  /** Returns the job's own key, or the engineer's where the job's Secret is closed to them. */
  public Map<String, String> credentials(JobOrder.S3 s3) {
    Secret secret;
    try {
      secret = ApiJson.bind(kubectl.json("", "get", "secret", s3.secretName()), Secret.class);
    } catch (KubectlException e) {
      if (System.getenv().keySet().containsAll(JobOrder.S3.CREDENTIALS)) {
        return System.getenv();
      }
      String variables = String.join(" and ", JobOrder.S3.CREDENTIALS);
      String message =
          "There is no key for %s. Set %s, or get access to the Secret %s: %s"
              .formatted(s3.url(), variables, s3.secretName(), e.getMessage());
      throw new CommandException(ExitCode.of(e), message, e);
    }
    var values = new HashMap<String, String>();
    for (String name : JobOrder.S3.CREDENTIALS) {
      byte[] value = Base64.getDecoder().decode(secret.data().getOrDefault(name, ""));
      values.put(name, new String(value, UTF_8));
    }
    return values;
  }

  record Secret(Map<String, String> data) {}
}
