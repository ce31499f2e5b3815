package io.nightgrid.e2e.soak.check;

import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a job that has ended must have left in its folder.
 *
 * @param inputs holds the files that the engineer put into the folder
 * @param plainOutputs for each folder of results, a folder with the outputs of a plain run
 * @param notes the name of a file that the engineer put among the results, which holds the name of
 *     the job's folder
 */
public record ExpectedFiles(
    Path folder, Path inputs, Map<Path, Path> plainOutputs, @Nullable String notes) {}
