#!/bin/bash
# Sourced by the other dyna_ scripts, to which it gives nightgrid_blah.

# In BLAH's own folder, blah.config may set these, as it does for the stock scripts.
if [ -r "${0%/*}/blah_load_config.sh" ]; then
  # shellcheck source=/dev/null
  . "${0%/*}/blah_load_config.sh"
  export NIGHTGRID_BLAH_CONFIG KUBECONFIG JAVA_HOME
fi

nightgrid_blah() {
  exec "${BASH_SOURCE[0]%/*}/nightgrid-blah" "$@"
}
