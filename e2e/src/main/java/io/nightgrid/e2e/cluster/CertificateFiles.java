package io.nightgrid.e2e.cluster;

import java.nio.file.Path;

/** A certificate and its key, as PEM files. */
record CertificateFiles(Path certificate, Path key) {}
