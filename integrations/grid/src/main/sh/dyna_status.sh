#!/bin/bash
# Prints one line for each job. Arguments: [-w] ID...
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah status "$@"
