package io.nightgrid.cli.job;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.KubectlException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Follows jobs for as long as they run, which may be days. It outlasts the API server's restarts,
 * and lists again after every break, so that no job's last state is missed.
 */
public final class JobWatch {
  private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
  private static final Duration MAX_PAUSE = Duration.ofSeconds(30);

  private final JobQuery query;
  private final Listener listener;
  private final Consumer<String> warn;
  private final Map<String, DynaJobView> known = new HashMap<>();

  public JobWatch(JobQuery query, Listener listener, Consumer<String> warn) {
    this.query = query;
    this.listener = listener;
    this.warn = warn;
  }

  /** Tells the listener of each change since the given state, until the listener is done. */
  public void follow(List<DynaJobView> from) throws InterruptedException {
    from.forEach(job -> known.put(job.uid(), job));
    Duration pause = MIN_PAUSE;
    while (true) {
      try {
        JobQuery.Page page = query.page();
        pause = MIN_PAUSE;
        if (catchUp(page.jobs()) || watch(page.resourceVersion())) {
          return;
        }
      } catch (KubectlException e) {
        if (e.kind() == KubectlException.Kind.REFUSED) {
          throw e;
        }
        if (pause.equals(MIN_PAUSE)) {
          warn.accept("Lost touch with the cluster, and still trying. " + e.getMessage());
        }
        pause = Duration.ofSeconds(Math.min(2 * pause.toSeconds(), MAX_PAUSE.toSeconds()));
      }
      Thread.sleep(pause.toMillis());
    }
  }

  private boolean catchUp(List<DynaJobView> jobs) {
    var gone = new HashMap<>(known);
    for (DynaJobView job : jobs) {
      gone.remove(job.uid());
      changed(job);
    }
    gone.values().forEach(this::deleted);
    return listener.isDone();
  }

  private boolean watch(String version) {
    String url = query.url() + "&watch=1&timeoutSeconds=1800&resourceVersion=" + version;
    return query.kubectl().stream(this::read, "get", "--raw=" + url);
  }

  private boolean read(InputStream events) throws IOException {
    JsonParser parser = ApiJson.parser(events);
    for (JsonNode event = ApiJson.next(parser); event.isObject(); event = ApiJson.next(parser)) {
      var job = DynaJobView.of(event.path("object"));
      String type = event.path("type").asText();
      if (type.equals("ERROR")) {
        return false;
      }
      if (type.equals("DELETED") && query.covers(job)) {
        deleted(job);
      } else if (query.covers(job)) {
        changed(job);
      }
      if (listener.isDone()) {
        return true;
      }
    }
    return false;
  }

  private void changed(DynaJobView job) {
    if (!job.equals(known.put(job.uid(), job))) {
      listener.changed(job);
    }
  }

  private void deleted(DynaJobView job) {
    known.remove(job.uid());
    listener.deleted(job);
  }

  /** Is told of each change once. */
  public interface Listener {
    void changed(DynaJobView job);

    /** Is given the last state that was seen of the job. */
    void deleted(DynaJobView job);

    boolean isDone();
  }
}
