#!/bin/bash
# BLAH sources this after it has set a grid job's requirements as variables, and adds what it
# prints to the job's script. The subshell leaves the caller's variables and options alone.
(
  # Values come from strangers: they are only ever copied, and nightgrid-blah checks them.
  set +eu
  shopt -s nocasematch
  _known='^(GlueHost(MainMemory(RAM|Virtual)Size|LocalFileSystemAvailableSpace|BenchmarkSI00'
  _known+='|ProcessorClockSpeed|OperatingSystemName|ArchitecturePlatformType'
  _known+='|ApplicationSoftwareRunTimeEnvironment)|GlueCEPolicyMax(CPU|WallClock)Time'
  _known+='|JobName|VirtualOrganisation)(_Min|_Max)?$'

  _words=()
  IFS=$'\n'
  for _name in $(compgen -v); do
    [[ $_name =~ $_known ]] || continue
    _elements="${_name}[@]"
    for _value in "${!_elements}"; do
      _words+=("${_name}[${#_words[@]}]=$_value")
    done
  done
  [ "${#_words[@]}" -gt 0 ] || exit 0

  # A requirement can name any variable, and BLAH leaves double quotes round its value. None may
  # steer the programs below.
  export NIGHTGRID_BLAH_CONFIG JAVA_HOME
  for _name in PATH $(compgen -e); do
    [[ ${!_name} == \"*\" ]] || continue
    if [[ $_name == PATH || $_name == NIGHTGRID_BLAH_CONFIG ]]; then
      echo "nightgrid: error: A requirement sets $_name. Remove it." >&2
      exit 1
    fi
    unset "$_name"
  done

  _program=$(readlink -f -- "${BASH_SOURCE[0]}")
  _program=${_program%/*}/nightgrid-blah
  # A copy of this file alone, as in ~/.blah, finds it on the PATH.
  [ -x "$_program" ] || _program=nightgrid-blah
  exec "$_program" hook "${_words[@]}"
)
