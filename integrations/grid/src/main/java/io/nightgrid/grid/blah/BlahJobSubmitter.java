package io.nightgrid.grid.blah;

import static io.nightgrid.batch.UntrustedText.quote;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobSpec.RunAs;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.lsf.LsfReader;
import io.nightgrid.batch.model.BatchJob;
import io.nightgrid.batch.model.ExportedEnvironment;
import io.nightgrid.batch.model.OutputPathResolver;
import io.nightgrid.batch.model.SubmitContext;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.common.Sha256;
import io.nightgrid.grid.hook.GlueRequirementTranslator;
import io.nightgrid.grid.hook.GlueRequirementTranslator.Target;
import io.nightgrid.grid.hook.GlueRequirements;
import io.nightgrid.kubectl.ApiJson;
import io.nightgrid.kubectl.ApiResource;
import io.nightgrid.scheduler.model.site.QueueRules;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Consumer;

/** Creates the DynaJob for one call of BLAH's submit script. */
final class BlahJobSubmitter {
  private static final String SUBMISSION_LABEL = "nightgrid.io/submission";
  private static final int MAX_NAME_PREFIX = 30;

  /** Long enough for a gateway that was down over a holiday to learn how its jobs ended. */
  private static final Duration TTL_AFTER_FINISHED = Duration.ofDays(14);

  private final BlahSubmitFlags flags;
  private final GridSiteConfig site;
  private final BlahpdAccount caller;
  private final Consumer<String> warn;
  private final GlueRequirements requirements;
  private final GridSiteConfig.Account account;

  BlahJobSubmitter(
      BlahSubmitFlags flags, GridSiteConfig site, BlahpdAccount caller, Consumer<String> warn) {
    this.flags = flags;
    this.site = site;
    this.caller = caller;
    this.warn = warn;
    this.requirements = GlueRequirements.parse(flags.fileContent('C'));
    if (!requirements.refusals().isEmpty()) {
      throw new BatchScriptException(String.join(" ", requirements.refusals()));
    }
    requirements.vo().ifPresent(this::checkMember);
    this.account = site.accountOf(requirements.vo().orElse(null));
  }

  /** Makes the job, unless this call is a repetition, and returns its name. */
  BlahJobId submit(GatewayApiClient api, X509ProxyManager proxies) {
    String namespace = requireNonNullElseGet(account.namespace(), api::namespace);
    String key = submissionKey();
    List<ApiResource<DynaJobSpec, DynaJobStatus>> earlier =
        flags.get('j').isPresent() ? api.listByLabel(namespace, SUBMISSION_LABEL, key) : List.of();
    for (var job : earlier) {
      var name = new BlahJobId(namespace, job.name());
      if (isNotCancelled(job)
          && api.find(name).filter(BlahJobSubmitter::isNotCancelled).isPresent()) {
        return name;
      }
    }
    ObjectNode job = buildJob(api.queues());
    job.withObjectProperty("spec").put("submitter", api.userName());
    ObjectNode metadata = job.withObjectProperty("metadata");
    // Calls that race each other, or the cache, arrive at the same name, and only one can win.
    var name = new BlahJobId(namespace, nextName(metadata.path("name").asText(), key, earlier));
    metadata.put("name", name.name()).withObjectProperty("labels").put(SUBMISSION_LABEL, key);
    Path proxy = flags.get('x').map(flags.workDir()::resolve).orElse(null);
    if (proxy != null) {
      Path file = proxies.provide(name, proxy, flags.workDir(), user(), site.copyProxy());
      job.withObject("/spec/command").put("proxy", file.toString());
    }
    api.create(namespace, job, () -> proxies.remove(name, warn));
    return name;
  }

  /** Returns the job without its proxy and its final name. */
  ObjectNode buildJob(List<QueueRules> queues) {
    ObjectNode job = readDirectives(queues).manifest();
    ObjectNode spec = job.withObjectProperty("spec");
    checkVoLabel(job.withObject("/metadata/labels"));
    new BlahCommandTranslator(flags, job, spec.withObjectProperty("command")).write(warn);
    int group = requireNonNullElse(account.group(), caller.group());
    if (user() == 0 || group == 0) {
      throw new BatchScriptException(
          "No job runs as root. Set user and group in the site's config.");
    }

    if (user() == caller.user()) {
      OutputPathResolver.resolve(job);
    } else {
      OutputPathResolver.resolveForOtherUser(job);
    }
    List<Long> supplementalGroups =
        user() == caller.user()
            ? caller.supplementalGroups()
            : new UnixIdentity(user(), group).accountGroups();
    spec.set(
        "runAs",
        ApiJson.toTree(
            new RunAs(user(), group, supplementalGroups.isEmpty() ? null : supplementalGroups)));
    spec.put("umask", caller.umask());
    spec.put("ttlSecondsAfterFinished", TTL_AFTER_FINISHED.toSeconds());
    return job;
  }

  private BatchJob readDirectives(List<QueueRules> queues) {
    var report = new DirectiveReport();
    var glue = new GlueRequirementTranslator(requirements, site, Target.NIGHTGRID);
    var directives = new BlahResourceTranslator(flags, glue, warn).directives(queues, report);
    var now = ZonedDateTime.now(ZoneId.systemDefault());
    var context =
        new SubmitContext(flags.workDir(), System.getProperty("user.name"), now, null, site);
    BatchJob job = LsfReader.read(directives, "grid", context, report);
    if (job.array() != null || !job.dependencies().isEmpty()) {
      report.refuse("A grid job is no array and waits for no other. Remove that from -a.");
    }
    if (!job.environment().equals(ExportedEnvironment.ALL)) {
      report.refuse("A grid job's variables are those of its Environment. Remove -env from -a.");
    }
    report.throwIfRefused();
    report.notes().forEach(warn);
    return job;
  }

  /** The sender writes a job's requirements, so only the caller's account can prove its VO. */
  private void checkMember(String name) {
    if (site.vo(name).filter(vo -> !isMember(vo)).isPresent()) {
      throw new BatchScriptException(
          ("User %d is not of the VO %s. Name the sender's own VO, or map the sender to that VO's"
                  + " user or group.")
              .formatted(caller.user(), quote(name)));
    }
  }

  private boolean isMember(GridSiteConfig.Vo vo) {
    Integer group = vo.group();
    return Objects.equals(vo.user(), caller.user())
        || vo.callers().contains(caller.user())
        || (group != null && caller.isInGroup(group));
  }

  /** Usage is recorded under this label, which a -G in the flag -a can set too. */
  private void checkVoLabel(ObjectNode labels) {
    String name = labels.path(BatchJob.VO_LABEL).asText();
    checkMember(name);
    if (!name.isEmpty() && site.vo(name).isEmpty()) {
      labels.remove(BatchJob.VO_LABEL);
      warn.accept(
          "The VO %s is ignored: the site's config doesn't list it.".formatted(quote(name)));
    }
  }

  /** A client may ask again at any time under the same id, unless it has cancelled that job. */
  private static boolean isNotCancelled(ApiResource<DynaJobSpec, DynaJobStatus> job) {
    return BlahJobStatus.of(job) != BlahJobStatus.REMOVED;
  }

  private static String nextName(
      String wanted, String key, List<ApiResource<DynaJobSpec, DynaJobStatus>> earlier) {
    int last =
        earlier.stream()
            .map(job -> job.name().replaceFirst(".*-", ""))
            .filter(number -> number.matches("\\d{1,9}"))
            .mapToInt(Integer::parseInt)
            .max()
            .orElse(0);
    return "%s-%s-%d"
        .formatted(wanted.substring(0, Math.min(wanted.length(), MAX_NAME_PREFIX)), key, last + 1);
  }

  private int user() {
    return requireNonNullElse(account.user(), caller.user());
  }

  /** Only the client's own id marks a repetition. Equal calls without one are separate jobs. */
  private String submissionKey() {
    String identity =
        caller.user() + " " + flags.get('j').orElseGet(() -> UUID.randomUUID().toString());
    return HexFormat.of().formatHex(Sha256.of(identity), 0, 10);
  }
}
