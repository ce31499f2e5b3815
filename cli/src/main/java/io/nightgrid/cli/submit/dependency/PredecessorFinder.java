package io.nightgrid.cli.submit.dependency;

import io.nightgrid.api.v1alpha1.Dependency;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.job.DynaJobView;
import io.nightgrid.cli.job.JobNameSanitizer;
import io.nightgrid.kubectl.Kubectl;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the jobs and sweeps that a submission is to wait for, among those of its namespace. */
public final class PredecessorFinder {
  private static final int MAX_DEPENDENCIES = 64;
  private static final Comparator<Predecessor> BY_AGE =
      Comparator.comparing((Predecessor each) -> each.first().metadata().creationTimestamp())
          .thenComparingInt(each -> each.name().length())
          .thenComparing(Predecessor::name);

  private final Map<String, DynaJobView> jobs = new HashMap<>();
  private final Map<String, List<DynaJobView>> sweeps = new HashMap<>();
  private final Kubectl kubectl;
  private final Consumer<String> warn;

  public PredecessorFinder(List<DynaJobView> existing, Kubectl kubectl, Consumer<String> warn) {
    for (DynaJobView job : existing) {
      jobs.put(job.name(), job);
      if (!job.sweep().isEmpty()) {
        sweeps.computeIfAbsent(job.sweep(), any -> new ArrayList<>()).add(job);
      }
    }
    this.kubectl = kubectl;
    this.warn = warn;
  }

  /**
   * Returns the items of {@code spec.after}, and warns of those that can no longer be met.
   *
   * @throws CommandException naming every predecessor that doesn't exist, or one that has been
   *     submitted again
   */
  public List<Dependency> resolve(List<DependencyRequest> requests, long user) {
    var after = new LinkedHashSet<Dependency>();
    var missing = new ArrayList<String>();
    for (DependencyRequest request : requests) {
      Predecessor found = find(request, user).orElse(null);
      if (found == null) {
        missing.add(request.index() == null ? request.name() : request.objectName());
      } else {
        if (!request.isExact() && found.name().equals(request.objectName())) {
          refuseIfSubmittedAgain(request.wholeName(), requests, user);
        }
        after.add(found.dependency(request.outcome()));
        found.whyNever(request.outcome()).ifPresent(warn);
      }
    }
    if (!missing.isEmpty()) {
      throw CommandException.refused(
          "There is no job or sweep %s in this namespace to wait for. Submit it first, or give --after a name from: %s"
              .formatted(String.join(" or ", missing), kubectl.suggest("nightgrid list")));
    }
    if (after.size() > MAX_DEPENDENCIES) {
      throw CommandException.refused(
          "A job waits for at most %d jobs and sweeps, and this one names %d. Submit them as one sweep."
              .formatted(MAX_DEPENDENCIES, after.size()));
    }
    return List.copyOf(after);
  }

  private Optional<Predecessor> find(DependencyRequest request, long user) {
    Optional<Predecessor> exact = named(request.objectName());
    if (!request.isScriptName()) {
      return exact;
    }
    Optional<Predecessor> latest =
        calledByScripts(request.name(), user)
            .max(BY_AGE)
            .flatMap(each -> named(request.elementOf(each.name())));
    if (latest.isEmpty() || latest.equals(exact)) {
      return exact;
    }
    warn.accept(
        "The job waits for %s, the latest of yours that is called %s."
            .formatted(latest.get().name(), request.name()));
    return latest;
  }

  /** The earlier job may have succeeded long ago, so the new one would start on its old files. */
  private void refuseIfSubmittedAgain(String name, List<DependencyRequest> requests, long user) {
    Predecessor earlier = named(name).orElse(null);
    Predecessor latest = numberedFrom(name, user).max(BY_AGE).orElse(null);
    if (earlier != null
        && latest != null
        && BY_AGE.compare(latest, earlier) > 0
        && requests.stream().noneMatch(each -> each.wholeName().equals(latest.name()))) {
      throw CommandException.refused(
          "You have submitted %2$s since %1$s. Give --after %2$s to wait for the later one, or --after dynajob/%1$s for the earlier."
              .formatted(name, latest.name()));
    }
  }

  /**
   * Returns the user's jobs and sweeps that have this name with a number. Only a script's job
   * records what it was to be called, so any other counts by its name alone.
   */
  private Stream<Predecessor> numberedFrom(String name, long user) {
    Predicate<String> isNumbered =
        Pattern.compile(Pattern.quote(name) + "-([2-9]|[1-9]\\d+)").asMatchPredicate();
    return Stream.concat(
            sweeps.entrySet().stream()
                .map(sweep -> new Predecessor(sweep.getKey(), sweep.getValue(), true)),
            jobs.values().stream().filter(job -> job.sweep().isEmpty()).map(Predecessor::of))
        .filter(each -> isNumbered.test(each.name()))
        .filter(each -> each.first().spec().runAs().user() == user)
        .filter(
            each -> {
              String given = each.first().metadata().annotations().get(BatchJob.NAME_ANNOTATION);
              return given == null || JobNameSanitizer.sanitize(given).equals(name);
            });
  }

  private Optional<Predecessor> named(String name) {
    return Optional.ofNullable(jobs.get(name))
        .map(Predecessor::of)
        .or(
            () ->
                Optional.ofNullable(sweeps.get(name)).map(all -> new Predecessor(name, all, true)));
  }

  /** Returns the user's jobs and arrays to which a script has given the name. */
  private Stream<Predecessor> calledByScripts(String name, long user) {
    Predicate<DynaJobView> isCalledSo =
        job ->
            job.spec().runAs().user() == user
                && name.equals(job.metadata().annotations().get(BatchJob.NAME_ANNOTATION));
    var found = new TreeMap<String, Predecessor>();
    sweeps.forEach(
        (sweep, all) -> {
          if (all.stream().allMatch(isCalledSo)) {
            found.put(sweep, new Predecessor(sweep, all, true));
          }
        });
    List<Predecessor> others =
        jobs.values().stream()
            .filter(isCalledSo)
            .filter(job -> !found.containsKey(job.sweep()))
            .map(Predecessor::of)
            .toList();
    return Stream.concat(found.values().stream(), others.stream());
  }
}
