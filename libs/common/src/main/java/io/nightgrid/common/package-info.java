/**
 * Small helpers that several modules need. A class belongs here only if it needs nothing but the
 * JDK, knows nothing of Nightgrid, and would otherwise be written twice.
 */
package io.nightgrid.common;
