#!/bin/bash
# Puts a held job back in the queue. Argument: ID
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah resume "$@"
