package io.nightgrid.batch.model;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.DirectiveReport;
import io.nightgrid.batch.UntrustedText;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what a job's directives require of each host. Sizes are in bytes. Of several, the largest
 * is used.
 */
public final class HostRequest {
  private static final int MAX_SOFTWARE = 32;
  private static final int MAX_NAME = 128;
  private static final int MAX_CPU_FACTOR = 1_000_000;

  /** LSF's host types and the grid's platforms that name a processor, as Kubernetes spells it. */
  private static final Map<String, String> ARCHITECTURES =
      Map.of(
          "x86_64", "amd64",
          "amd64", "amd64",
          "linux64", "amd64",
          "linux86", "amd64",
          "aarch64", "arm64",
          "arm64", "arm64",
          "linux_arm64", "arm64",
          "ppc64le", "ppc64le");

  private final int ranks;
  private final Set<String> software = new TreeSet<>();
  private final Map<String, String> labels = new TreeMap<>();
  private @Nullable String os;
  private double rankMemory;
  private double hostMemory;
  private @Nullable BatchDirective hostMemorySource;
  private double swap;
  private double scratch;
  private double cpuFactor;
  private int ranksPerHost;

  public HostRequest(int ranks) {
    this.ranks = ranks;
  }

  public int ranks() {
    return ranks;
  }

  public boolean needsMemory() {
    return rankMemory > 0 || hostMemory > 0;
  }

  public void rankMemory(double bytes) {
    rankMemory = Math.max(rankMemory, bytes);
  }

  public void hostMemory(BatchDirective directive, double bytes) {
    if (bytes > hostMemory) {
      hostMemorySource = directive;
    }
    hostMemory = Math.max(hostMemory, bytes);
  }

  public void swap(double bytes) {
    swap = Math.max(swap, bytes);
  }

  public void scratch(double bytes) {
    scratch = Math.max(scratch, bytes);
  }

  public void cpuFactor(BatchDirective directive, double least) {
    if (!(least <= MAX_CPU_FACTOR)) {
      throw directive.refusal("No host has such a CPU factor. Check the figure.");
    }
    cpuFactor = Math.max(cpuFactor, least);
  }

  public void ranksPerHost(int count) {
    ranksPerHost = Math.min(count, ranks);
  }

  /** Refuses a count that differs from an earlier one. */
  public void ranksPerHost(BatchDirective directive, int count) {
    int fitted = Math.min(count, ranks);
    if (ranksPerHost != 0 && ranksPerHost != fitted) {
      throw directive.refusal("An earlier span says otherwise. Remove one.");
    }
    ranksPerHost = fitted;
  }

  public void type(BatchDirective directive, String name) {
    if (!requireIfArchitecture(directive, name)) {
      os = checkConsistent(directive, os, name);
    }
  }

  public void resource(BatchDirective directive, String name) {
    if (!requireIfArchitecture(directive, name)) {
      software.add(checkConsistent(directive, null, name));
    }
    if (software.size() > MAX_SOFTWARE) {
      throw directive.refusal(
          "A job may need %d programs at most. Name fewer.".formatted(MAX_SOFTWARE));
    }
  }

  public void host(BatchDirective directive, String name) {
    label(directive, "kubernetes.io/hostname", name);
  }

  void writeTo(ObjectNode spec, DirectiveReport report) {
    spec.put("ranks", ranks);
    ObjectNode requires = spec.objectNode();
    double memory = Math.max(rankMemory, hostMemory / (ranksPerHost == 0 ? ranks : ranksPerHost));
    if (hostMemorySource != null && ranksPerHost == 0 && ranks > 1) {
      report.note(
          hostMemorySource,
          ("This memory is for each host, and the number of hosts is open, so each core gets %s."
                  + " If that is too little, use submit --memory-per-rank.")
              .formatted(JobQuantities.format(memory)));
    }
    putSize(requires, "memoryPerRank", memory);
    putSize(requires, "scratch", scratch);
    putSize(requires, "swap", swap);
    if (os != null) {
      requires.put("os", os);
    }
    software.forEach(name -> requires.withArrayProperty("software").add(name));
    if (cpuFactor > 0) {
      requires.put("minCpuFactor", cpuFactor);
    }
    labels.forEach((key, value) -> requires.withObjectProperty("nodeSelector").put(key, value));
    if (!requires.isEmpty()) {
      spec.set("requires", requires);
    }
    if (ranksPerHost > 0) {
      spec.withObjectProperty("placement").put("ranksPerHost", ranksPerHost);
    }
  }

  private static void putSize(ObjectNode requires, String field, double bytes) {
    if (bytes > 0) {
      requires.put(field, JobQuantities.format(bytes));
    }
  }

  /** Returns whether the name is a processor's, which is then required. */
  public boolean requireIfArchitecture(BatchDirective directive, String name) {
    String architecture = ARCHITECTURES.get(name.toLowerCase(Locale.ROOT));
    if (architecture != null) {
      label(directive, "kubernetes.io/arch", architecture);
    }
    return architecture != null;
  }

  private void label(BatchDirective directive, String key, String value) {
    labels.put(key, checkConsistent(directive, labels.get(key), value));
  }

  private static String checkConsistent(
      BatchDirective directive, @Nullable String earlier, String name) {
    if (name.length() > MAX_NAME) {
      throw directive.refusal(
          "A name is longer than %d characters. Shorten it.".formatted(MAX_NAME));
    }
    if (earlier != null && !earlier.equalsIgnoreCase(name)) {
      throw directive.refusal(
          "No host is both %s and %s. Remove one."
              .formatted(UntrustedText.quote(earlier), UntrustedText.quote(name)));
    }
    return name;
  }
}
