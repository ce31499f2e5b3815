package io.nightgrid.cli.credentials;

import io.nightgrid.cli.command.CommandException;
import java.net.URI;
import java.net.URISyntaxException;

/** Checks the API server's URL before it goes into a kubeconfig or a join file. */
public final class ApiServerUrl {
  private ApiServerUrl() {}

  /** The file is handed to others, so the URL may hold no password and no query. */
  public static URI parse(String text) {
    String error =
        "\"%s\" is no API server's URL. Give --api-server one like https://api.example.com:6443."
            .formatted(text);
    try {
      var url = new URI(text.strip());
      if (!"https".equals(url.getScheme())
          || url.getHost() == null
          || url.getUserInfo() != null
          || url.getQuery() != null
          || url.getFragment() != null) {
        throw CommandException.usage(error);
      }
      return url;
    } catch (URISyntaxException e) {
      throw CommandException.usage(error, e);
    }
  }
}
