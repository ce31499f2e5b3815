package io.nightgrid.agent.identity;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one certificate valid. The old one stays in use until the new one is on disk, and at most
 * one request is open at a time. Not for use by several threads.
 */
public final class Renewal {
  private static final Logger LOG = LoggerFactory.getLogger(Renewal.class);
  private static final Duration SHORTEST_REST = Duration.ofMillis(500);
  private static final Duration LONGEST_REST = Duration.ofSeconds(30);
  private static final Duration AFTER_REFUSAL = Duration.ofMinutes(10);

  private final CredentialFile file;
  private @Nullable Credential held;
  private @Nullable Subject heldFor;
  private @Nullable Request open;
  private @Nullable Refusal refusal;

  private record Request(String name, NewKey key, Instant filed) {}

  private record Refusal(Subject subject, Instant until) {}

  public Renewal(CredentialFile file) {
    this.file = file;
    this.held = file.read().orElse(null);
  }

  /** Returns the credential in hand, if it is the subject's and hasn't expired. */
  public Optional<Credential> current(Subject subject, Instant now)
      throws GeneralSecurityException {
    if (held == null || !now.isBefore(held.expires())) {
      return Optional.empty();
    }
    if (!subject.equals(heldFor) && held.isFor(subject)) {
      heldFor = subject;
    }
    return subject.equals(heldFor) ? Optional.of(held) : Optional.empty();
  }

  /** Forgets the open request, whose author can no longer ask after it. */
  public void abandonRequest() {
    open = null;
  }

  /** Takes the next step, if one is due, and returns the longest rest before the one after. */
  public Duration advance(Subject subject, Issuer issuer, Instant now)
      throws IOException, GeneralSecurityException {
    if (current(subject, now).filter(own -> now.isBefore(own.renewAt())).isPresent()
        || (refusal != null
            && refusal.subject().equals(subject)
            && now.isBefore(refusal.until()))) {
      return LONGEST_REST;
    }
    Request request = open;
    if (request == null || !request.key().subject().equals(subject)) {
      var key = new NewKey(subject);
      String name = issuer.submit(subject, key.request());
      open = new Request(name, key, now);
      LOG.info("Asked for the {}. See: kubectl describe csr {}", subject, name);
      return SHORTEST_REST;
    }
    return collect(request, issuer.answerTo(request.name()), now);
  }

  private Duration collect(Request request, Issuer.Answer answer, Instant now)
      throws IOException, GeneralSecurityException {
    Subject subject = request.key().subject();
    if (answer instanceof Issuer.Issued issued) {
      Credential fresh = request.key().certified(issued.certificate());
      file.write(fresh);
      held = fresh;
      heldFor = subject;
      open = null;
      LOG.info("Got the {}, good until {}", subject, fresh.expires());
      if (!now.isBefore(fresh.renewAt())) {
        refuse(subject, "the new one seems old already. Check this host's clock.", now);
      }
      return Duration.ZERO;
    }
    if (answer instanceof Issuer.Refused refused) {
      refuse(subject, refused.reason(), now);
      return LONGEST_REST;
    }
    Duration growing = Duration.between(request.filed(), now).dividedBy(4);
    return Collections.min(List.of(LONGEST_REST, Collections.max(List.of(SHORTEST_REST, growing))));
  }

  private void refuse(Subject subject, String reason, Instant now) {
    open = null;
    refusal = new Refusal(subject, now.plus(AFTER_REFUSAL));
    LOG.warn(
        "Asking again for the {} in {} minutes: {}", subject, AFTER_REFUSAL.toMinutes(), reason);
  }
}
