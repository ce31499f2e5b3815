package io.nightgrid.batch.model;

import io.nightgrid.batch.site.GridSiteConfig;
import java.nio.file.Path;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * What the meaning of a script depends on, besides its text.
 *
 * @param folder absolute; the job runs there, unless the script says otherwise
 * @param user the submitter's login name
 * @param now in the submitter's time zone
 * @param ranks the number of slots or tasks, where the command line overrides the script's
 */
public record SubmitContext(
    Path folder, String user, ZonedDateTime now, @Nullable Integer ranks, GridSiteConfig site) {}
