#!/bin/bash
# Takes a job off its host, and keeps it from starting. Arguments: ID STATUS
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah hold "$@"
