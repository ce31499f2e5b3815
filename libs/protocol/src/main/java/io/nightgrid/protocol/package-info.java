/**
 * What the operator, the agent, the launcher and the CLI send to each other or store. A type
 * belongs here if two of them must agree on it. Every JSON format has a version, and its field
 * names and enum constants never change within one.
 */
package io.nightgrid.protocol;
