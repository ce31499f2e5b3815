#!/bin/bash -p
# A jar follows these lines. The JVM finds it from the end of the file.
# submit hands this environment to batch jobs, so it must arrive whole. dash would drop exported
# functions such as module, and without -p bash would rewrite them and run $BASH_ENV.
export NIGHTGRID_CALLER_LOCALE="${LC_ALL+LC_ALL=$LC_ALL}"
# Java reads file names and arguments in the locale's encoding.
export LC_ALL=C.UTF-8
# shellcheck disable=SC2086 # Both lists of options are meant to be split into words.
exec "${JAVA_HOME:+$JAVA_HOME/bin/}java" @JVM_OPTIONS@ ${NIGHTGRID_JAVA_OPTIONS-} -jar "$0" "$@"
