package io.nightgrid.operator.leaderelection;

import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.nightgrid.protocol.wire.ResponseBodyTimeout;

/** Makes the API client, with the leadership fence on writes and a timeout on every request. */
public final class FencedClientFactory {
  /** A page of a list can be large. By default this makes a minute, the API server's own limit. */
  private static final int TIMEOUTS_FOR_A_BODY = 6;

  private FencedClientFactory() {}

  public static KubernetesClient of(
      KubernetesSerialization serialization, Config config, LeadershipFence fence) {
    return new KubernetesClientBuilder()
        .withKubernetesSerialization(serialization)
        .withConfig(config)
        .withHttpClientBuilderConsumer(
            http ->
                http.addOrReplaceInterceptor("fence", fence.writeInterceptor())
                    .addOrReplaceInterceptor(
                        "deadline", new ResponseBodyTimeout(TIMEOUTS_FOR_A_BODY)))
        .build();
  }
}
