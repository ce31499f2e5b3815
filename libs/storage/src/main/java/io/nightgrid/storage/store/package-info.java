/** A job's private store of keyed objects, and the records of whose it is and for how long. */
package io.nightgrid.storage.store;
