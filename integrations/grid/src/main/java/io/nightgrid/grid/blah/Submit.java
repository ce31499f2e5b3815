package io.nightgrid.grid.blah;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.core.model.QueueRules;
import io.nightgrid.grid.GridException;
import io.nightgrid.grid.Ids;
import io.nightgrid.grid.Text;
import io.nightgrid.grid.bsub.Submission;
import io.nightgrid.grid.bsub.Translation;
import io.nightgrid.grid.hook.Hook;
import io.nightgrid.grid.hook.Requirements;
import io.nightgrid.grid.site.Site;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;

/** One call of the submit script. */
final class Submit {
  private static final String LABEL = "nightgrid.io/submission";
  private static final int MAX_STEM = 30;

  /** Long enough for a gateway that was down over a holiday to learn how its jobs ended. */
  private static final Duration KEPT_FOR = Duration.ofDays(14);

  private final Flags flags;
  private final Site site;
  private final Caller caller;
  private final Consumer<String> warn;
  private final Requirements requirements;
  private final Site.Account account;

  Submit(Flags flags, Site site, Caller caller, Consumer<String> warn) {
    this.flags = flags;
    this.site = site;
    this.caller = caller;
    this.warn = warn;
    this.requirements = Requirements.parse(flags.file('C'));
    if (!requirements.refusals().isEmpty()) {
      throw new GridException(String.join(" ", requirements.refusals()));
    }
    requirements.vo().ifPresent(this::checkMember);
    this.account = site.accountOf(requirements.vo().orElse(null));
  }

  /** Makes the job, unless this call is a repetition, and returns its name. */
  JobName to(Cluster cluster, Proxies proxies) {
    String namespace = requireNonNullElseGet(account.namespace(), cluster::namespace);
    String key = key();
    List<JsonNode> earlier = cluster.labelled(namespace, LABEL, key);
    for (JsonNode job : earlier) {
      var name = new JobName(namespace, job.at("/metadata/name").asText());
      if (repeats(job) && cluster.find(name).filter(this::repeats).isPresent()) {
        return name;
      }
    }
    ObjectNode job = job(cluster.queues());
    ObjectNode metadata = job.withObjectProperty("metadata");
    // Calls that race each other, or the cache, arrive at the same name, and only one can win.
    var name = new JobName(namespace, nextName(metadata.path("name").asText(), key, earlier));
    metadata.put("name", name.name()).withObjectProperty("labels").put(LABEL, key);
    flags
        .get('x')
        .map(
            given ->
                proxies.lend(
                    name, proxy(given), flags.workDir(), user(), site.gateway().copyProxy()))
        .ifPresent(file -> job.withObject("/spec/command").put("proxy", file.toString()));
    try {
      cluster.create(namespace, job);
    } catch (GridException e) {
      // With no answer the job may exist all the same, and needs its proxy.
      if (String.valueOf(e.getMessage()).matches("(?s).*(Error from server|is invalid).*")) {
        proxies.withdraw(name, warn);
      }
      throw e;
    }
    return name;
  }

  /** Returns the job, but for its proxy and its final name. */
  ObjectNode job(List<QueueRules> queues) {
    var hook = new Hook(requirements, site, Hook.Target.NIGHTGRID);
    Submission submission =
        Translation.of(
            new Resources(flags, hook, site, warn).directives(queues),
            "grid",
            flags.workDir(),
            site);
    submission.warnings().forEach(warn);
    ObjectNode spec = submission.job().withObjectProperty("spec");
    checkLabel(submission.job().withObject("/metadata/labels"));
    new Payload(flags, spec).write(warn);
    int group = requireNonNullElse(account.group(), caller.group());
    if (user() == 0 || group == 0) {
      throw new GridException("No job runs as root. Set user and group in the site's config.");
    }
    ObjectNode runAs = spec.putObject("runAs").put("user", user()).put("group", group);
    List<Long> further =
        user() == caller.user()
            ? caller.supplementalGroups()
            : new Ids(user(), group).accountGroups();
    further.forEach(id -> runAs.withArrayProperty("supplementalGroups").add(id));
    spec.put("umask", caller.umask());
    spec.put("ttlSecondsAfterFinished", KEPT_FOR.toSeconds());
    return submission.job();
  }

  /** The sender writes a job's requirements, so only the caller's account can prove its VO. */
  private void checkMember(String name) {
    if (site.vo(name).filter(vo -> !isMember(vo)).isPresent()) {
      throw new GridException(
          ("User %d is not of the VO %s. Name the sender's own VO, or map the sender to that VO's"
                  + " user or group.")
              .formatted(caller.user(), Text.shown(name)));
    }
  }

  private boolean isMember(Site.Vo vo) {
    Integer group = vo.callerGroup();
    return vo.callers().contains(caller.user()) || (group != null && caller.isIn(group));
  }

  /** Use is booked by this label, which a -G in the flag -a can set too. */
  private void checkLabel(ObjectNode labels) {
    String name = labels.path(Translation.VO).asText();
    checkMember(name);
    if (!name.isEmpty() && site.vo(name).isEmpty()) {
      labels.remove(Translation.VO);
      warn.accept(
          "The VO %s is ignored: the site's config doesn't list it.".formatted(Text.shown(name)));
    }
  }

  /** A client that names its job may ask again at any time. Otherwise the end of one frees it. */
  private boolean repeats(JsonNode job) {
    Standing standing = Standing.of(job);
    return flags.get('j').isPresent() ? standing != Standing.REMOVED : !standing.isFinal();
  }

  private static String nextName(String wanted, String key, List<JsonNode> earlier) {
    int last =
        earlier.stream()
            .map(job -> job.at("/metadata/name").asText().replaceFirst(".*-", ""))
            .filter(number -> number.matches("\\d{1,9}"))
            .mapToInt(Integer::parseInt)
            .max()
            .orElse(0);
    return "%s-%s-%d"
        .formatted(wanted.substring(0, Math.min(wanted.length(), MAX_STEM)), key, last + 1);
  }

  private Path proxy(String given) {
    return flags.workDir().resolve(given);
  }

  private int user() {
    return requireNonNullElse(account.user(), caller.user());
  }

  private String key() {
    String identity = caller.user() + " " + flags.get('j').orElseGet(flags::essence);
    try {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(identity.getBytes(UTF_8));
      return HexFormat.of().formatHex(hash, 0, 10);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime has no SHA-256.", e);
    }
  }
}
