#!/bin/sh
# A jar follows these lines. The JVM finds it from the end of the file.
# shellcheck disable=SC2086 # Both lists of options are meant to be split into words.
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" @JVM_OPTIONS@ ${NIGHTGRID_JAVA_OPTIONS-} -jar "$0" "$@"
