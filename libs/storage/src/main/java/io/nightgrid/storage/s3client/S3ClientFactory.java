package io.nightgrid.storage.s3client;

import static io.nightgrid.protocol.order.JobOrder.S3.CREDENTIALS;

import io.nightgrid.protocol.order.JobOrder;
import io.nightgrid.storage.job.JobSetupException;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/**
 * Makes a job's client. Everything is given to it, so it reads no profile, asks no instance
 * metadata service, and never acts with the host's own identity.
 */
public final class S3ClientFactory {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
  private static final Duration READ_TIMEOUT = Duration.ofMinutes(2);

  private S3ClientFactory() {}

  public static S3Client of(JobOrder.S3 order, Map<String, String> environment)
      throws JobSetupException {
    S3ClientBuilder client =
        S3Client.builder()
            .credentialsProvider(StaticCredentialsProvider.create(credentials(order, environment)))
            .region(Region.of(order.region()))
            .defaultsMode(DefaultsMode.STANDARD)
            .overrideConfiguration(
                settings -> settings.defaultProfileFile(ProfileFile.aggregator().build()))
            // Many servers lack the trailing checksums, and the manifests have their own.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .serviceConfiguration(settings -> settings.chunkedEncodingEnabled(false))
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(CONNECT_TIMEOUT)
                    .socketTimeout(READ_TIMEOUT)
                    .proxyConfiguration(proxy -> proxy.useEnvironmentVariablesValues(false)));
    String endpoint = order.endpoint();
    if (endpoint != null) {
      client.endpointOverride(uriOf(endpoint)).forcePathStyle(true);
    }
    return client.build();
  }

  private static AwsBasicCredentials credentials(JobOrder.S3 order, Map<String, String> environment)
      throws JobSetupException {
    // A Secret that was made from a file often ends in a line break.
    List<String> values =
        CREDENTIALS.stream().map(name -> environment.getOrDefault(name, "").strip()).toList();
    // With any other character, the HTTP client would quote the key in its error message.
    if (!values.stream().allMatch(value -> value.matches("\\p{Graph}+"))) {
      throw new JobSetupException(
          "The Secret %s must have the entries %s, each one word. Correct it."
              .formatted(order.secretName(), String.join(" and ", CREDENTIALS)));
    }
    return AwsBasicCredentials.create(values.get(0), values.get(1));
  }

  private static URI uriOf(String endpoint) throws JobSetupException {
    String message =
        "%s is not of the form https://host:port. Correct spec.storage.s3.endpoint."
            .formatted(endpoint);
    try {
      var uri = new URI(endpoint);
      if (uri.getHost() == null || !endpoint.matches("(?i)https?://[^@?#]+")) {
        throw new JobSetupException(message);
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new JobSetupException(message, e);
    }
  }
}
