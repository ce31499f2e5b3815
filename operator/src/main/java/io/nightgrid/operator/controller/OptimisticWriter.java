package io.nightgrid.operator.controller;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.net.HttpURLConnection;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Writes that succeed only if the resource is unchanged since it was read. They bypass the SDK,
 * which would filter out their events, so that neither the reconciler nor the planner would see
 * them.
 */
public final class OptimisticWriter {
  private OptimisticWriter() {}

  /**
   * Replaces the status of {@code read} if it differs. The cached object must not be modified, so
   * the request is built in {@code blank}, a new object of the same kind.
   *
   * @return the resulting version, or nothing if there is a newer one, whose event is on its way
   */
  public static <S, T, R extends CustomResource<S, T>> Optional<String> status(
      KubernetesClient client, R read, R blank, T status) {
    if (status.equals(read.getStatus())) {
      return Optional.of(read.getMetadata().getResourceVersion());
    }
    blank.setMetadata(read.getMetadata());
    blank.setSpec(read.getSpec());
    blank.setStatus(status);
    return unlessStale(() -> client.resource(blank).updateStatus());
  }

  /** Applies a JSON merge patch. A conflict or a deleted object is ignored. */
  public static void mergePatch(KubernetesClient client, HasMetadata object, String patch) {
    unlessStale(() -> client.resource(object).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
  }

  /** Returns the new version, or nothing if the resource has changed or gone meanwhile. */
  public static Optional<String> unlessStale(Supplier<HasMetadata> write) {
    try {
      return Optional.of(write.get().getMetadata().getResourceVersion());
    } catch (KubernetesClientException e) {
      if (e.getCode() == HttpURLConnection.HTTP_CONFLICT
          || e.getCode() == HttpURLConnection.HTTP_NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
