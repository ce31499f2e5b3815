package io.nightgrid.batch.script;

import io.nightgrid.batch.ScriptText;
import io.nightgrid.batch.model.BatchJob;
import java.util.List;

/**
 * A script that can be run.
 *
 * @param notes one for each thing that is ignored or done differently, with its line
 */
public record BatchScript(BatchJob job, ScriptText content, List<String> notes) {}
