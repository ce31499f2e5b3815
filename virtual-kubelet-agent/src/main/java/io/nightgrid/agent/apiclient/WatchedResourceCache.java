package io.nightgrid.agent.apiclient;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;

/** A cache of API objects that keeps itself current, through any outage. */
public final class WatchedResourceCache<T extends HasMetadata> implements AutoCloseable {
  private final SharedIndexInformer<T> informer;
  private final ApiErrorLogger errors;
  private boolean closed;

  public WatchedResourceCache(String what, SharedIndexInformer<T> informer) {
    this.informer = informer;
    this.errors = new ApiErrorLogger("watch " + what);
  }

  /** Returns at once. Calls to {@code onChange} come one at a time, once the cache is full. */
  public void start(Runnable onChange) {
    Runnable changed = () -> report(onChange);
    informer
        .exceptionHandler(
            (started, e) -> {
              errors.failed(e);
              return true;
            })
        .addEventHandler(
            new ResourceEventHandler<T>() {
              @Override
              public void onAdd(T added) {
                changed.run();
              }

              @Override
              public void onUpdate(T before, T after) {
                changed.run();
              }

              @Override
              public void onDelete(T deleted, boolean missed) {
                changed.run();
              }
            })
        .start()
        // An empty list causes no event, but may still be a change.
        .thenRun(changed);
  }

  private synchronized void report(Runnable onChange) {
    if (!closed) {
      errors.succeeded();
      onChange.run();
    }
  }

  public List<T> all() {
    return informer.getStore().list();
  }

  @Override
  public void close() {
    synchronized (this) {
      closed = true;
    }
    informer.close();
  }
}
