/** Jackson settings that keep the caches small, and a bad resource from stopping a watch. */
package io.nightgrid.operator.deserialization;
