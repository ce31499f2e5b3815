package io.nightgrid.grid.blah;

import com.fasterxml.jackson.databind.JsonNode;
import io.nightgrid.grid.GridException;
import io.nightgrid.grid.site.Site;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** BLAH's six verbs. Each returns the lines that blahpd expects, or throws to fail the call. */
public final class BackEnd {
  private static final int AT_ONCE = 10;

  private final Site site;
  private final Caller caller;
  private final Consumer<String> warn;
  private final Cluster cluster;
  private final Proxies proxies;

  public BackEnd(Site site, Caller caller, Consumer<String> warn) {
    this.site = site;
    this.caller = caller;
    this.warn = warn;
    this.cluster = new Cluster(site.gateway().kubectl());
    this.proxies = new Proxies(caller.home());
  }

  public List<String> submit(List<String> words) {
    JobName job = new Submit(new Flags(words), site, caller, warn).to(cluster, proxies);
    return List.of("BLAHP_JOBID_PREFIXdyna/" + job);
  }

  public List<String> status(List<String> words) {
    List<String> ids = words.stream().filter(word -> !word.matches("-[wn]")).toList();
    return eachAtOnce(ids, id -> status(id, words.contains("-w")));
  }

  public List<String> cancel(List<String> ids) {
    List<String> answers = eachAtOnce(ids, this::cancel);
    return IntStream.range(0, ids.size())
        .mapToObj(index -> (ids.size() == 1 ? "" : "." + index) + answers.get(index))
        .toList();
  }

  public List<String> hold(List<String> words) {
    JobName name = firstOf(words);
    unfinished(name);
    cluster.set(name, "suspend", true);
    return List.of();
  }

  public List<String> resume(List<String> words) {
    JobName name = firstOf(words);
    JsonNode job = unfinished(name);
    if (Standing.of(job) == Standing.HELD) {
      // A job that the operator has suspended goes on only after an edit.
      if (!job.at("/spec/suspend").asBoolean()) {
        cluster.set(name, "suspend", true);
      }
      cluster.set(name, "suspend", false);
    }
    return List.of();
  }

  /** Returns the one line of a ping that has succeeded. */
  public List<String> ping() {
    cluster.queues();
    return List.of("0 No error");
  }

  /** Returns a fault's words as they may stand in an answer. */
  public static String reason(GridException fault) {
    return Standing.inAd(String.valueOf(fault.getMessage()));
  }

  private String status(String id, boolean withHost) {
    try {
      JobName name = JobName.parse(id);
      JsonNode job = existing(name);
      if (Standing.of(job).isFinal()) {
        proxies.withdraw(name, warn);
      } else {
        proxies.renew(name, warn);
      }
      return "0" + Standing.ad(name, job, withHost);
    } catch (GridException e) {
      return "1Error: " + reason(e);
    }
  }

  /** A job that is unknown or has ended needs no cancelling, so that is a success. */
  private String cancel(String id) {
    try {
      if (JobName.isId(id)) {
        JobName name = JobName.parse(id);
        if (cluster.find(name).filter(job -> !Standing.of(job).isFinal()).isPresent()) {
          cluster.set(name, "cancel", true);
        }
        proxies.withdraw(name, warn);
      }
      return " 0 No\\ error";
    } catch (GridException e) {
      return " 1 " + reason(e).replace(" ", "\\ ");
    }
  }

  private JsonNode unfinished(JobName name) {
    JsonNode job = existing(name);
    Standing standing = Standing.of(job);
    if (standing.isFinal()) {
      throw new GridException(
          "Job %s is %s. Submit a new one."
              .formatted(name, standing.name().toLowerCase(Locale.ROOT)));
    }
    return job;
  }

  private JsonNode existing(JobName name) {
    return cluster
        .find(name)
        .orElseThrow(
            () ->
                new GridException(
                    "Job %s not found. It was deleted or has expired.".formatted(name)));
  }

  private static JobName firstOf(List<String> words) {
    return JobName.parse(words.isEmpty() ? "" : words.get(0));
  }

  /** Keeps the order. blahpd asks about ten jobs at most, and a longer list takes turns. */
  private static List<String> eachAtOnce(List<String> ids, Function<String, String> work) {
    var pool = Executors.newFixedThreadPool(AT_ONCE);
    List<CompletableFuture<String>> answers =
        ids.stream().map(id -> CompletableFuture.supplyAsync(() -> work.apply(id), pool)).toList();
    pool.shutdown();
    return answers.stream().map(CompletableFuture::join).toList();
  }
}
