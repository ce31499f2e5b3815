package io.nightgrid.batch;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/**
 * The result of translating directives.
 *
 * @param job a DynaJob that lacks only its namespace and {@code runAs}
 * @param warnings one for each thing that isn't honored, with its place
 */
public record TranslatedJob(ObjectNode job, List<String> warnings) {
  public TranslatedJob {
    warnings = warnings.stream().distinct().toList();
  }
}
