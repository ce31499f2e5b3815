package io.nightgrid.batch.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.nightgrid.api.v1alpha1.CommandSpec.BatchSystem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a script's directives ask for.
 *
 * @param name as the script writes it, or else that of its file
 * @param template a DynaJob whose paths are still {@link PathPattern}s
 */
public record BatchJob(
    BatchSystem system,
    String name,
    ObjectNode template,
    @Nullable JobArray array,
    List<ScriptDependency> dependencies,
    ExportedEnvironment environment) {
  /** The label that holds the group to which the job's use is booked. */
  public static final String VO_LABEL = "nightgrid.io/vo";

  /** The annotation that holds the job's name as its script writes it. */
  public static final String NAME_ANNOTATION = "nightgrid.io/batch-name";

  public static final String PROJECT_LABEL = "nightgrid.io/project";

  /** What Slurm puts into a file's name as the index of a job that is in no array. */
  private static final long SLURM_NO_INDEX = 4_294_967_294L;

  public BatchJob {
    dependencies = List.copyOf(dependencies);
  }

  /** Returns a new DynaJob. The caller adds what it runs, as whom, and after which jobs. */
  public ObjectNode manifest() {
    return withPaths(PathPattern.JOB_ID, system == BatchSystem.LSF ? 0 : SLURM_NO_INDEX);
  }

  /** Returns a new DynaJob for one element of an array. The caller also names it and its sweep. */
  public ObjectNode manifest(String arrayName, JobArray elements, int index) {
    ObjectNode job = withPaths(arrayName, index);
    if (system == BatchSystem.LSF) {
      String element = "%s[%d]".formatted(name, index);
      setVariable(job, "LSB_JOBID", arrayName);
      setVariable(job, "LSB_JOBNAME", element);
      setVariable(job, "LSB_JOBINDEX", index);
      setVariable(job, "LSB_JOBINDEX_END", elements.last());
      setVariable(job, "LSB_JOBINDEX_STEP", elements.step());
    } else {
      setVariable(job, "SLURM_ARRAY_JOB_ID", arrayName);
      setVariable(job, "SLURM_ARRAY_TASK_ID", index);
      setVariable(job, "SLURM_ARRAY_TASK_COUNT", elements.indices().size());
      setVariable(job, "SLURM_ARRAY_TASK_MIN", elements.first());
      setVariable(job, "SLURM_ARRAY_TASK_MAX", elements.last());
      setVariable(job, "SLURM_ARRAY_TASK_STEP", elements.step());
    }
    return job;
  }

  /** Sets a variable in a DynaJob's {@code spec.env}, in place of any other of that name. */
  public static void setVariable(ObjectNode job, String variable, Object value) {
    var env = job.withObjectProperty("spec").withArrayProperty("env");
    for (JsonNode entry : env) {
      if (entry.path("name").asText().equals(variable)) {
        ((ObjectNode) entry).put("value", value.toString());
        return;
      }
    }
    env.addObject().put("name", variable).put("value", value.toString());
  }

  private ObjectNode withPaths(String arrayId, long index) {
    ObjectNode job = template.deepCopy();
    JsonNode command = job.path("spec").path("command");
    for (String field : List.of("workingDirectory", "stdin", "path", "from", "to")) {
      for (JsonNode parent : command.findParents(field)) {
        String pattern = parent.path(field).asText();
        ((ObjectNode) parent).put(field, PathPattern.expand(pattern, arrayId, index));
      }
    }
    return job;
  }
}
