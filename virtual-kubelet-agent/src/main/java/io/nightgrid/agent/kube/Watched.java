package io.nightgrid.agent.kube;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;

/** A cache of API objects that keeps itself current, through any outage. */
final class Watched<T extends HasMetadata> implements AutoCloseable {
  private final SharedIndexInformer<T> informer;
  private final ApiErrors errors;

  Watched(String what, SharedIndexInformer<T> informer) {
    this.informer = informer;
    this.errors = new ApiErrors("watch " + what);
  }

  /** Returns at once. Calls to {@code onChange} come one at a time. */
  void start(Runnable onChange) {
    Runnable changed =
        () -> {
          errors.succeeded();
          onChange.run();
        };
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
        .start();
  }

  List<T> all() {
    return informer.getStore().list();
  }

  @Override
  public void close() {
    informer.close();
  }
}
