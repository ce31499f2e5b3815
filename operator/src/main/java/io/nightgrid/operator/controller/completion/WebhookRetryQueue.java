package io.nightgrid.operator.controller.completion;

import io.nightgrid.common.Comparables;
import io.nightgrid.scheduler.completion.CompletionActions.Notification;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Orders the notifications to post. After a failure the delay doubles and the notification goes
 * last, so one that is always refused doesn't block the others. Losing this state in a restart
 * costs at most a repeated post.
 */
final class WebhookRetryQueue {
  private static final Duration FIRST_DELAY = Duration.ofSeconds(1);
  private static final Duration MAX_DELAY = Duration.ofMinutes(1);

  private final Set<String> delivered = new HashSet<>();
  private final Map<String, Instant> failedAt = new HashMap<>();
  private Duration delay = FIRST_DELAY;
  private Instant notBefore = Instant.MIN;

  /** Also forgets the notifications that are no longer due. */
  List<Notification> order(List<Notification> due, Instant now) {
    Set<String> ids = due.stream().map(Notification::id).collect(Collectors.toSet());
    delivered.retainAll(ids);
    failedAt.keySet().retainAll(ids);
    return now.isBefore(notBefore)
        ? List.of()
        : due.stream()
            .filter(each -> !delivered.contains(each.id()))
            .sorted(Comparator.comparing(each -> failedAt.getOrDefault(each.id(), Instant.MIN)))
            .toList();
  }

  /** Suppresses the notification until the cache shows its jobs as annotated. */
  void delivered(Notification notification) {
    delivered.add(notification.id());
    delay = FIRST_DELAY;
  }

  void failed(Notification notification, Instant now) {
    failedAt.put(notification.id(), now);
    notBefore = now.plus(delay);
    delay = Comparables.min(delay.multipliedBy(2), MAX_DELAY);
  }
}
