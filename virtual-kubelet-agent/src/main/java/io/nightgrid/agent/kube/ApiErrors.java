package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs the failures of one kind of request, without repeating itself through a long outage. */
final class ApiErrors {
  private static final Logger LOG = LoggerFactory.getLogger(ApiErrors.class);

  private final String task;
  private String last = "";

  ApiErrors(String task) {
    this.task = task;
  }

  /** Says whether the request was made on an object that has changed or gone since. */
  static boolean isOutdated(KubernetesClientException e) {
    return e.getCode() == HttpURLConnection.HTTP_CONFLICT
        || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND;
  }

  synchronized void failed(Throwable e) {
    Throwable cause = e;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (!cause.toString().equals(last)) {
      last = cause.toString();
      LOG.warn("Can't {}, and will keep trying: {}", task, last);
    }
  }

  synchronized void succeeded() {
    if (!last.isEmpty()) {
      last = "";
      LOG.info("Can {} again", task);
    }
  }
}
