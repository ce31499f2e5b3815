package io.nightgrid.operator.cache;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import io.quarkus.runtime.Quarkus;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts the informers of kinds that have no reconciler. */
@Singleton
public final class InformerRunner {
  private static final Logger LOG = Logger.getLogger(InformerRunner.class);

  /** A paged list is also a consistent one, which a list from the API server's cache is not. */
  private static final long PAGE = 500;

  private final List<SharedIndexInformer<?>> running = new CopyOnWriteArrayList<>();

  /**
   * Returns once the cache is full and {@code onChange} has been given all of it. The callbacks run
   * one at a time, and may lag the cache from then on.
   */
  public <T extends HasMetadata> SharedIndexInformer<T> start(
      Informable<T> source, Consumer<T> onChange, Consumer<T> onDelete) {
    SharedIndexInformer<T> informer = source.withLimit(PAGE).runnableInformer(0);
    var lock = new Object();
    informer.addEventHandler(
        new ResourceEventHandler<T>() {
          @Override
          public void onAdd(T added) {
            pass(added, onChange);
          }

          @Override
          public void onUpdate(T before, T after) {
            pass(after, onChange);
          }

          @Override
          public void onDelete(T last, boolean finalStateUnknown) {
            pass(last, onDelete);
          }

          private void pass(T resource, Consumer<T> callback) {
            synchronized (lock) {
              guarded(resource, callback);
            }
          }
        });
    informer.run();
    // A concurrent deletion waits for the lock, so a deleted object is never put back.
    synchronized (lock) {
      informer.getStore().list().forEach(resource -> guarded(resource, onChange));
    }
    running.add(informer);
    informer.stopped().whenComplete((nothing, error) -> stopped(informer, error));
    return informer;
  }

  public void stop() {
    running.forEach(SharedIndexInformer::stop);
  }

  /** Logs a callback's failure, so that it affects only the one resource. */
  static <T extends HasMetadata> void guarded(T resource, Consumer<T> callback) {
    try {
      callback.accept(resource);
    } catch (RuntimeException e) {
      String name = Cache.metaNamespaceKeyFunc(resource);
      LOG.errorf(e, "%s %s can't be read, and is passed over.", resource.getKind(), name);
    }
  }

  /** Ends the process if an informer has died: decisions on a frozen cache would do harm. */
  public static void stopped(SharedIndexInformer<?> informer, @Nullable Throwable error) {
    if (error != null) {
      String kind = informer.getApiTypeClass().getSimpleName();
      LOG.fatalf(error, "The watch on %s has failed for good. Exiting.", kind);
      Quarkus.asyncExit(1);
    }
  }
}
