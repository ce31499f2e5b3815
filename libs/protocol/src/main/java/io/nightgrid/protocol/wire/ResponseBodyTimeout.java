package io.nightgrid.protocol.wire;

import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.http.Interceptor;
import io.fabric8.kubernetes.client.http.StandardHttpRequest;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Gives up on the body of an API server's answer. Fabric8's timeout ends with the headers, so a
 * body that never arrives would block its caller forever. A watch has no deadline.
 *
 * @param timeouts a body gets so many times as long as its headers had
 */
public record ResponseBodyTimeout(int timeouts) implements Interceptor {

  @Override
  public void after(
      HttpRequest request,
      HttpResponse<?> response,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    if (request instanceof StandardHttpRequest sent
        && !sent.isForStreaming()
        && sent.getTimeout() != null
        && !sent.getTimeout().isZero()
        && response.body() instanceof AsyncBody body) {
      body.done()
          .orTimeout(timeouts * sent.getTimeout().toMillis(), TimeUnit.MILLISECONDS)
          .exceptionally(
              failure -> {
                body.cancel();
                return null;
              });
    }
  }
}
