package io.nightgrid.cli.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.command.ExitCode;
import io.nightgrid.cli.shell.Kubectl;
import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.JobStorageFactory;
import io.nightgrid.storage.backend.JobStorage;
import io.nightgrid.storage.job.JobSetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;

/** The way from a DynaJob to its folder, which the engineer reaches without the cluster's help. */
public record JobStorageLocator(Kubectl kubectl, JsonNode job) {
  public String name() {
    return job.at("/metadata/name").asText();
  }

  public String uid() {
    return job.at("/metadata/uid").asText();
  }

  /** Returns the storage as the job's launchers know it. Nothing is written to it. */
  public JobStorage storage() {
    JobOrder.S3 s3 = job.at("/spec/storage/s3").isObject() ? s3() : null;
    String path = job.at("/spec/storage/path").asText();
    if (s3 == null && !Files.isDirectory(Path.of(path))) {
      throw new CommandException(
          ExitCode.UNAVAILABLE,
          "The folder of job %s, %s, can't be reached from here. Use a machine that mounts it."
              .formatted(name(), path));
    }
    var where = new JobOrder.Storage(s3 == null ? path : null, s3);
    String input = job.at("/spec/input").asText();
    try {
      return JobStorageFactory.forJob(
          JobOrder.forReading(name(), uid(), where, input),
          s3 == null ? Map.of() : credentials(s3));
    } catch (JobSetupException e) {
      throw refused(e);
    }
  }

  /** Returns the settings of a job in S3, also from a manifest that lacks the schema's defaults. */
  public JobOrder.S3 s3() {
    JsonNode s3 = job.at("/spec/storage/s3");
    return new JobOrder.S3(
        s3.path("url").asText(),
        s3.path("endpoint").textValue(),
        s3.path("region").asText("us-east-1"),
        s3.path("secretName").asText());
  }

  /** Returns the job's own key, or the engineer's where the job's Secret is closed to them. */
  public Map<String, String> credentials(JobOrder.S3 s3) {
    JsonNode secret;
    try {
      secret = kubectl.json("", "get", "secret", s3.secretName());
    } catch (CommandException e) {
      if (System.getenv().keySet().containsAll(JobOrder.S3.CREDENTIALS)) {
        return System.getenv();
      }
      throw new CommandException(
          e.exitCode(),
          "There is no key for %s. Set %s, or get access to the Secret %s: %s"
              .formatted(
                  s3.url(),
                  String.join(" and ", JobOrder.S3.CREDENTIALS),
                  s3.secretName(),
                  e.getMessage()),
          e);
    }
    var values = new HashMap<String, String>();
    for (String name : JobOrder.S3.CREDENTIALS) {
      byte[] value = Base64.getDecoder().decode(secret.path("data").path(name).asText());
      values.put(name, new String(value, UTF_8));
    }
    return values;
  }

  public static CommandException refused(JobSetupException cause) {
    return new CommandException(ExitCode.REFUSED, String.valueOf(cause.getMessage()), cause);
  }
}
