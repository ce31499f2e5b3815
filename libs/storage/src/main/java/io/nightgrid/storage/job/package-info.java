/** What all packages know of a job: its folder's layout, its errors and its pod's log. */
package io.nightgrid.storage.job;
