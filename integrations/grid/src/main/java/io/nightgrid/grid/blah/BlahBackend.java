package io.nightgrid.grid.blah;

import io.nightgrid.api.v1alpha1.DynaJobSpec;
import io.nightgrid.api.v1alpha1.DynaJobStatus;
import io.nightgrid.batch.BatchScriptException;
import io.nightgrid.batch.site.GridSiteConfig;
import io.nightgrid.kubectl.ApiResource;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** BLAH's six verbs. Each returns the lines that blahpd expects, or throws to fail the call. */
public final class BlahBackend {
  private static final int PARALLEL_REQUESTS = 10;

  /** With the requests around it, this stays within the 30 s that blahpd gives a script. */
  private static final Duration RESUME_WAIT = Duration.ofSeconds(10);

  private static final Duration RESUME_POLL = Duration.ofMillis(200);

  private final GridSiteConfig site;
  private final BlahpdAccount caller;
  private final Consumer<String> warn;
  private final GatewayApiClient api;
  private final X509ProxyManager proxies;

  public BlahBackend(GridSiteConfig site, BlahpdAccount caller, Consumer<String> warn) {
    this.site = site;
    this.caller = caller;
    this.warn = warn;
    this.api = new GatewayApiClient(site.kubectl());
    this.proxies = new X509ProxyManager(caller.home());
  }

  public List<String> submit(List<String> arguments) {
    var submitter = new BlahJobSubmitter(new BlahSubmitFlags(arguments), site, caller, warn);
    return List.of("BLAHP_JOBID_PREFIXdyna/" + submitter.submit(api, proxies));
  }

  public List<String> status(List<String> arguments) {
    List<String> ids = arguments.stream().filter(word -> !word.matches("-[wn]")).toList();
    return mapInParallel(ids, id -> status(id, arguments.contains("-w")));
  }

  public List<String> cancel(List<String> ids) {
    List<String> answers = mapInParallel(ids, this::cancel);
    return IntStream.range(0, ids.size())
        .mapToObj(index -> (ids.size() == 1 ? "" : "." + index) + answers.get(index))
        .toList();
  }

  public List<String> hold(List<String> arguments) {
    BlahJobId name = firstJobId(arguments);
    requireUnfinished(name);
    api.setSpecFlag(name, "suspend", true);
    return List.of();
  }

  public List<String> resume(List<String> arguments) {
    BlahJobId name = firstJobId(arguments);
    var job = requireUnfinished(name);
    if (BlahJobStatus.of(job) == BlahJobStatus.HELD) {
      // A job that the operator has suspended goes on only after an edit.
      if (!job.spec().suspend()) {
        api.setSpecFlag(name, "suspend", true);
      }
      api.setSpecFlag(name, "suspend", false);
      requireReleased(name);
    }
    return List.of();
  }

  /** The operator holds a job again if the cause remains, such as a limit of its queue. */
  private void requireReleased(BlahJobId name) {
    long deadline = System.nanoTime() + RESUME_WAIT.toNanos();
    var job = requireJob(name);
    while (awaitsOperator(job) && System.nanoTime() - deadline < 0) {
      LockSupport.parkNanos(RESUME_POLL.toNanos());
      job = requireJob(name);
    }
    if (BlahJobStatus.of(job) == BlahJobStatus.HELD) {
      throw new BatchScriptException(
          "Job %s stays held. %s".formatted(name, Objects.toString(job.status().message(), "")));
    }
  }

  /** A job has the reason Resumed until the scheduler has looked at it. */
  private static boolean awaitsOperator(ApiResource<DynaJobSpec, DynaJobStatus> job) {
    long observed = Objects.requireNonNullElse(job.status().observedGeneration(), 0L);
    return observed < job.metadata().generation() || "Resumed".equals(job.status().reason());
  }

  /** Returns the one line of a ping that has succeeded. */
  public List<String> ping() {
    api.queues();
    return List.of("0 No error");
  }

  /** Returns an error's message in a form that is safe in an answer to blahpd. */
  public static String reason(BatchScriptException fault) {
    return BlahJobStatus.sanitizeForClassAd(String.valueOf(fault.getMessage()));
  }

  private String status(String id, boolean withHost) {
    try {
      BlahJobId name = BlahJobId.parse(id);
      var job = requireJob(name);
      if (BlahJobStatus.of(job).isFinal()) {
        proxies.remove(name, warn);
      } else {
        proxies.renew(name, warn);
      }
      return "0" + BlahJobStatus.classAd(name, job, withHost);
    } catch (BatchScriptException e) {
      return "1Error: " + reason(e);
    }
  }

  /** A job that is unknown or has ended needs no cancelling, so that is a success. */
  private String cancel(String id) {
    try {
      if (BlahJobId.isId(id)) {
        BlahJobId name = BlahJobId.parse(id);
        if (api.find(name).filter(job -> !BlahJobStatus.of(job).isFinal()).isPresent()) {
          api.setSpecFlag(name, "cancel", true);
        }
        proxies.remove(name, warn);
      }
      return " 0 No\\ error";
    } catch (BatchScriptException e) {
      return " 1 " + reason(e).replace(" ", "\\ ");
    }
  }

  private ApiResource<DynaJobSpec, DynaJobStatus> requireUnfinished(BlahJobId name) {
    var job = requireJob(name);
    BlahJobStatus status = BlahJobStatus.of(job);
    if (status.isFinal()) {
      throw new BatchScriptException(
          "Job %s is %s. Submit a new one."
              .formatted(name, status.name().toLowerCase(Locale.ROOT)));
    }
    return job;
  }

  private ApiResource<DynaJobSpec, DynaJobStatus> requireJob(BlahJobId name) {
    String gone = "Job %s not found. It was deleted or has expired.".formatted(name);
    return api.find(name).orElseThrow(() -> new BatchScriptException(gone));
  }

  private static BlahJobId firstJobId(List<String> arguments) {
    return BlahJobId.parse(arguments.isEmpty() ? "" : arguments.get(0));
  }

  /** Keeps the order. blahpd asks about ten jobs at most, and a longer list is queued. */
  private static List<String> mapInParallel(List<String> ids, Function<String, String> work) {
    var pool = Executors.newFixedThreadPool(PARALLEL_REQUESTS);
    List<CompletableFuture<String>> answers =
        ids.stream().map(id -> CompletableFuture.supplyAsync(() -> work.apply(id), pool)).toList();
    pool.shutdown();
    return answers.stream().map(CompletableFuture::join).toList();
  }
}
