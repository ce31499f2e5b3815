package io.nightgrid.api.v1alpha1;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

/** A job's folder in an object store. */
public record S3Storage(
    @Required
        @Pattern("^s3://[a-z0-9][-.a-z0-9]{1,61}[a-z0-9](/[^\\x00-\\x1f]*)?$")
        @Size(max = 512)
        @JsonPropertyDescription("The folder, such as s3://crash/front-offset.")
        String url,
    @Nullable
        @Pattern("^https?://[^\\s/@]+/?$")
        @Size(max = 256)
        @JsonPropertyDescription(
            "The server, such as https://s3.example.com. Amazon's if left out.")
        String endpoint,
    @Default("us-east-1")
        @Pattern("^[-A-Za-z0-9_]+$")
        @Size(max = 64)
        @JsonPropertyDescription("The region for which requests are signed.")
        String region,
    @Required
        @Pattern(SchemaPatterns.OBJECT_NAME)
        @Size(max = 253)
        @JsonPropertyDescription(
            "A Secret beside the job, with AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
        String secretName) {}
