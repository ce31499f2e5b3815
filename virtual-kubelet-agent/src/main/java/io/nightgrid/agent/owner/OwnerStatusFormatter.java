package io.nightgrid.agent.owner;

import io.nightgrid.agent.availability.HostAvailability;
import io.nightgrid.agent.availability.OwnerPreferences;
import io.nightgrid.protocol.policy.DesktopPolicy;
import io.nightgrid.protocol.policy.WindowSpan;
import io.nightgrid.protocol.report.HostReport.FreeBy;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Formats the status for the owner, in the desktop's time zone. It names no job and no user. */
record OwnerStatusFormatter(
    boolean jobHere,
    HostAvailability availability,
    Optional<DesktopPolicy> policy,
    OwnerPreferences preferences,
    ZonedDateTime now) {

  String format() {
    Instant pausedUntil = preferences.isPaused(now.toInstant()) ? preferences.pausedUntil() : null;
    FreeBy freeBy = preferences.freeBy();
    return """
        Job:      %s
        Desktop:  %s
        Window:   %s
        Free by:  %s
        """
        .formatted(
            jobHere ? "One is here. Any key or movement ends it." : "None.",
            state(pausedUntil),
            window(),
            freeBy == null ? "Not set." : "%s (%s).".formatted(freeBy.time(), freeBy.zone()));
  }

  private String state(@Nullable Instant pausedUntil) {
    return pausedUntil == null
        ? availability.message()
        : "Paused until %s.".formatted(local(pausedUntil));
  }

  private String window() {
    List<WindowSpan> spans =
        policy.map(preferences::narrow).map(DesktopPolicy::spans).orElse(List.of());
    return spans.stream()
        .filter(span -> span.closes().isAfter(now.toInstant()))
        .findFirst()
        .map(
            span ->
                span.contains(now.toInstant())
                    ? "Open until %s.".formatted(local(span.closes()))
                    : "Next from %s to %s.".formatted(local(span.opens()), local(span.closes())))
        .orElse("None is planned.");
  }

  private String local(Instant instant) {
    return DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm").format(instant.atZone(now.getZone()));
  }
}
