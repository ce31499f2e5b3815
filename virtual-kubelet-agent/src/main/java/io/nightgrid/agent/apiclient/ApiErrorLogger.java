package io.nightgrid.agent.apiclient;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the failures of one kind of request, without repeating itself through a long outage. */
public final class ApiErrorLogger {
  private static final Logger LOG = LoggerFactory.getLogger(ApiErrorLogger.class);

  private final String task;
  private String last = "";

  public ApiErrorLogger(String task) {
    this.task = task;
  }

  /** Says whether the request was made on an object that has changed or gone since. */
  public static boolean isOutdated(KubernetesClientException e) {
    return e.getCode() == HttpURLConnection.HTTP_CONFLICT
        || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
  }

  public synchronized void failed(Throwable e) {
    Throwable cause = e;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (!cause.toString().equals(last)) {
      last = cause.toString();
      LOG.warn("Can't {}, and will keep trying: {}", task, last);
    }
  }

  public synchronized void succeeded() {
    if (!last.isEmpty()) {
      last = "";
      LOG.info("Can {} again", task);
    }
  }
}
