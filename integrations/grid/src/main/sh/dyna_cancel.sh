#!/bin/bash
# Cancels jobs, and prints one line for each. Arguments: ID...
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah cancel "$@"
