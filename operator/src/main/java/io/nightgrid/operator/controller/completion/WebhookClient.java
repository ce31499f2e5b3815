package io.nightgrid.operator.controller.completion;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;

/** Posts to the webhook. Its URL may hold a secret, so no result or exception contains it. */
final class WebhookClient {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT).build();
  private final HttpRequest.Builder request;

  WebhookClient(String url) {
    try {
      var uri = new URI(url.strip());
      request =
          HttpRequest.newBuilder(uri).timeout(TIMEOUT).header("Content-Type", "application/json");
      if (uri.getUserInfo() != null) {
        // Basic authentication needs the colon even where there is no password.
        String userInfo = uri.getUserInfo();
        byte[] credentials =
            (userInfo.contains(":") ? userInfo : userInfo + ":").getBytes(StandardCharsets.UTF_8);
        request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
      }
    } catch (URISyntaxException | IllegalArgumentException quotesTheUrl) {
      throw new IllegalArgumentException(
          "NIGHTGRID_WEBHOOK_URL is no http or https URL. Correct it, or unset it to post nothing.");
    }
  }

  /** Posts JSON, and returns why the post failed, if it did. Redirects aren't followed. */
  Optional<String> post(String json) {
    try {
      HttpResponse<InputStream> response =
          http.send(
              request.copy().POST(HttpRequest.BodyPublishers.ofString(json)).build(),
              HttpResponse.BodyHandlers.ofInputStream());
      // The timeout ends with the headers, so the body isn't waited for.
      response.body().close();
      return response.statusCode() / 100 == 2
          ? Optional.empty()
          : Optional.of("HTTP status " + response.statusCode());
    } catch (IOException e) {
      return Optional.of(e.getClass().getSimpleName());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.of("the operator is stopping");
    }
  }
}
