package io.nightgrid.batch.model;

import io.nightgrid.api.v1alpha1.Dependency;
import org.jspecify.annotations.Nullable;

/**
 * A job or an array that must have ended first.
 *
 * @param job its name as the script writes it
 * @param index one element of that array; null for the whole
 */
public record ScriptDependency(String job, @Nullable Integer index, Dependency.Outcome outcome) {}
