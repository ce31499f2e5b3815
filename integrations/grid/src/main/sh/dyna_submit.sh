#!/bin/bash
# Makes a DynaJob of BLAH's flags, and prints its id. A repeated call makes no second job.
# shellcheck source=/dev/null
. "$(dirname "$(readlink -f "$0")")/dyna_common.sh"
nightgrid_blah submit "$@"
