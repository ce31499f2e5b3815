package io.nightgrid.cli.submit.environment;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.batch.process.UnixIdentity;
import io.nightgrid.cli.command.CommandException;
import io.nightgrid.cli.submit.draft.JobDraft;
import io.nightgrid.cli.submit.draft.SubmittedScript;
import io.nightgrid.cli.users.NameService;
import io.nightgrid.protocol.order.SubmitterEnvironment;
import io.nightgrid.protocol.wire.WireFormatException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/** The environments and resource limits that a submission's batch jobs inherit. */
public final class BatchEnvironments {
  /** A job has these whatever its script narrows the environment to. */
  private static final List<String> IDENTITY = List.of("HOME", "USER", "LOGNAME");

  private final IdentityHashMap<SubmittedScript, Map<String, String>> secretData =
      new IdentityHashMap<>();

  /** Puts the limits in the specs, beneath a script's own, and holds on to the environments. */
  public BatchEnvironments(List<JobDraft> drafts, Supplier<SubmittingProcess> submitter) {
    SubmittingProcess process = null;
    for (JobDraft draft : drafts) {
      SubmittedScript script = draft.script();
      if (script == null) {
        continue;
      }
      process = process == null ? submitter.get() : process;
      ObjectNode limits = draft.specTree().withObject("/command/resourceLimits");
      process.limits().forEach((name, limit) -> limits.putIfAbsent(name, limits.numberNode(limit)));
      if (!secretData.containsKey(script)) {
        secretData.put(script, encode(script, variablesFor(draft.spec().runAs().user(), process)));
      }
    }
  }

  public boolean isEmpty() {
    return secretData.isEmpty();
  }

  /** Returns the data of the job's Secret, which is empty for a job that needs none. */
  public Map<String, String> secretDataOf(JobDraft draft) {
    return secretData.getOrDefault(draft.script(), Map.of());
  }

  private static Map<String, String> encode(SubmittedScript script, Map<String, String> all) {
    var chosen = new TreeMap<>(script.job().environment().select(all));
    IDENTITY.stream()
        .filter(all::containsKey)
        .forEach(name -> chosen.putIfAbsent(name, all.get(name)));
    try {
      return new SubmitterEnvironment(SubmitterEnvironment.VERSION, chosen).toSecretData();
    } catch (WireFormatException e) {
      throw CommandException.refused(e);
    }
  }

  /** A job that runs as someone else, as root's jobs do, gets that account's name and home. */
  private static Map<String, String> variablesFor(long user, SubmittingProcess process) {
    if (user == UnixIdentity.current().user()) {
      return process.variables();
    }
    var variables = new TreeMap<>(process.variables());
    IDENTITY.forEach(variables::remove);
    List<String> account = NameService.USERS.entry(Long.toString(user)).orElse(List.of());
    if (account.size() > 5) {
      String name = asBytes(account.get(0));
      variables.putAll(Map.of("USER", name, "LOGNAME", name, "HOME", asBytes(account.get(5))));
    }
    return variables;
  }

  /** An environment's values have one character for each byte. */
  private static String asBytes(String text) {
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
