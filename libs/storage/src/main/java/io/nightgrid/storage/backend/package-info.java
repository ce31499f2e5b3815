/** The interface that each kind of storage implements, with one subpackage per kind. */
package io.nightgrid.storage.backend;
