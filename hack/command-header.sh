#!/bin/sh
# A jar follows these lines. The JVM finds it from the end of the file.
# Java reads file names and arguments in the locale's encoding, which a pod leaves at ASCII.
export LC_ALL=C.UTF-8
# shellcheck disable=SC2086 # Both lists of options are meant to be split into words.
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" @JVM_OPTIONS@ ${NIGHTGRID_JAVA_OPTIONS-} -jar "$0" "$@"
