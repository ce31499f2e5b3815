package io.nightgrid.batch.lsf;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.BatchDirective;
import io.nightgrid.batch.UntrustedText;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Adds up what a job's directives require of each host. Sizes are in bytes, and the largest holds.
 */
final class LsfHostRequirements {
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
  private double swap;
  private double scratch;
  private double cpuFactor;
  private int ranksPerHost;

  LsfHostRequirements(int ranks) {
    this.ranks = ranks;
  }

  int ranks() {
    return ranks;
  }

  boolean isOnOneHost() {
    return ranks == 1 || ranksPerHost == ranks;
  }

  void rankMemory(double bytes) {
    rankMemory = Math.max(rankMemory, bytes);
  }

  void hostMemory(double bytes) {
    hostMemory = Math.max(hostMemory, bytes);
  }

  void swap(double bytes) {
    swap = Math.max(swap, bytes);
  }

  void scratch(double bytes) {
    scratch = Math.max(scratch, bytes);
  }

  void cpuFactor(BatchDirective directive, double least) {
    if (!(least <= MAX_CPU_FACTOR)) {
      throw directive.refusal("No host has such a CPU factor. Check the figure.");
    }
    cpuFactor = Math.max(cpuFactor, least);
  }

  void ranksPerHost(BatchDirective directive, int count) {
    int fitted = Math.min(count, ranks);
    if (ranksPerHost != 0 && ranksPerHost != fitted) {
      throw directive.refusal("An earlier span says otherwise. Remove one.");
    }
    ranksPerHost = fitted;
  }

  void type(BatchDirective directive, String name) {
    if (!requireIfArchitecture(directive, name)) {
      os = checkConsistent(directive, os, name);
    }
  }

  void resource(BatchDirective directive, String name) {
    if (!requireIfArchitecture(directive, name)) {
      software.add(checkConsistent(directive, null, name));
    }
    if (software.size() > MAX_SOFTWARE) {
      throw directive.refusal(
          "A job may need %d programs at most. Name fewer.".formatted(MAX_SOFTWARE));
    }
  }

  void host(BatchDirective directive, String name) {
    label(directive, "kubernetes.io/hostname", name);
  }

  void writeTo(ObjectNode spec) {
    ObjectNode requires = spec.objectNode();
    // Without a span, a host may get a single rank, and must still have the memory asked of it.
    double memory = Math.max(rankMemory, hostMemory / Math.max(1, ranksPerHost));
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
      requires.put(field, LsfQuantityParser.format(bytes));
    }
  }

  /** Returns whether the name is a processor's, which is then required. */
  private boolean requireIfArchitecture(BatchDirective directive, String name) {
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
