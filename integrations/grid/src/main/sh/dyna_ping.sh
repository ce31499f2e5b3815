#!/bin/bash
# Says whether the cluster answers.
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah ping "$@"
