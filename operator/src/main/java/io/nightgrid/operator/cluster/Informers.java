package io.nightgrid.operator.cluster;

import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.quarkus.runtime.Quarkus;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Starts the informers of kinds that have no reconciler. */
@Singleton
public final class Informers {
  private static final Logger LOG = Logger.getLogger(Informers.class);

  /** A paged list is also a consistent one, which a list from the API server's cache is not. */
  private static final long PAGE = 500;

  private final List<SharedIndexInformer<?>> running = new CopyOnWriteArrayList<>();

  /** Returns once the cache is full. The callbacks run on one thread, and may lag the cache. */
  <T> SharedIndexInformer<T> start(
      Informable<T> source, Consumer<T> onChange, Consumer<T> onDelete) {
    SharedIndexInformer<T> informer = source.withLimit(PAGE).runnableInformer(0);
    informer.addEventHandler(
        new ResourceEventHandler<T>() {
          @Override
          public void onAdd(T added) {
            onChange.accept(added);
          }

          @Override
          public void onUpdate(T before, T after) {
            onChange.accept(after);
          }

          @Override
          public void onDelete(T last, boolean finalStateUnknown) {
            onDelete.accept(last);
          }
        });
    informer.run();
    running.add(informer);
    informer.stopped().whenComplete((nothing, error) -> stopped(informer, error));
    return informer;
  }

  public void stop() {
    running.forEach(SharedIndexInformer::stop);
  }

  /** Ends the process if an informer has died: decisions on a frozen cache would do harm. */
  public static void stopped(SharedIndexInformer<?> informer, @Nullable Throwable error) {
    if (error != null) {
      LOG.fatalf(
          error,
          "The watch on %s has failed for good. Exiting.",
          informer.getApiTypeClass().getSimpleName());
      Quarkus.asyncExit(1);
    }
  }
}
