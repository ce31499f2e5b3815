package io.nightgrid.agent.node;

import io.fabric8.kubernetes.api.model.authentication.TokenReviewBuilder;
import io.fabric8.kubernetes.api.model.authentication.TokenReviewStatus;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReview;
import io.fabric8.kubernetes.api.model.authorization.v1.SubjectAccessReviewBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.nightgrid.agent.kubeletapi.AccessReviewer;
import io.nightgrid.agent.pki.KubernetesUser;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Asks the API server about the callers of the kubelet API. */
record ApiAccessReviewer(String node, Supplier<Optional<KubernetesClient>> connection)
    implements AccessReviewer {
  @Override
  public Optional<KubernetesUser> authenticate(String token) throws IOException {
    var review = new TokenReviewBuilder().withNewSpec().withToken(token).endSpec().build();
    TokenReviewStatus status = ask(api -> api.tokenReviews().create(review)).getStatus();
    return Optional.of(status)
        .filter(found -> Boolean.TRUE.equals(found.getAuthenticated()))
        .map(TokenReviewStatus::getUser)
        .map(user -> new KubernetesUser(user.getUsername(), user.getGroups(), user.getExtra()));
  }

  @Override
  public boolean allows(Access access) throws IOException {
    SubjectAccessReview review =
        new SubjectAccessReviewBuilder()
            .withNewSpec()
            .withUser(access.client().user())
            .withGroups(access.client().groups())
            .withExtra(access.client().extra())
            .withNewResourceAttributes()
            .withVerb(access.verb())
            .withVersion("v1")
            .withResource("nodes")
            .withSubresource(access.subresource())
            .withName(node)
            .endResourceAttributes()
            .endSpec()
            .build();
    var answer = ask(api -> api.authorization().v1().subjectAccessReview().create(review));
    return answer.getStatus().getAllowed();
  }

  private <T> T ask(Function<KubernetesClient, T> request) throws IOException {
    try {
      return request.apply(connection.get().orElseThrow(() -> new IOException("Not connected.")));
    } catch (KubernetesClientException e) {
      throw new IOException(e);
    }
  }
}
