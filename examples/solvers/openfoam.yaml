# Runs an OpenFOAM case: kubectl nightgrid submit cavity/ --solver openfoam
apiVersion: nightgrid.io/v1alpha1
kind: Solver
metadata:
  name: openfoam
spec:
  dialect: Custom
  executable: /bin/sh
  mpi: {flavor: OpenMpi}
  env: [{name: WM_PROJECT_DIR, value: /usr/share/openfoam}]
  custom:
    # The case names its own application.
    args:
      - -c
      - |
        [ {ranks} = 1 ] || set -- -parallel "$@"
        exec "$(foamDictionary -entry application -value system/controlDict | tail -n 1)" "$@"
      - openfoam
    libraries: [/usr/lib/libOpenFOAM.so]
    rankFiles: 'processor(\d+)/.*'
    before: |
      refuse() { echo "$*"; exit 1; }
      entry() { foamDictionary -entry "$1" -value "system/$2" 2>/dev/null | tail -n 1; }
      case $(entry application controlDict) in
        */*) refuse "Name the application in system/controlDict without a path." ;;
        *Foam | foamRun | foamMultiRun) ;;
        *) refuse "system/controlDict names no OpenFOAM application. Submit the folder of a case." ;;
      esac
      parts=$(find . -maxdepth 1 -name 'processor[0-9]*' | wc -l)
      if [ "$parts" -gt 0 ] && [ "$NIGHTGRID_RANKS" -gt 1 ]; then
        [ "$parts" -eq "$NIGHTGRID_RANKS" ] ||
          refuse "The case is decomposed in $parts. Submit it with that many ranks, or remove processor*."
        exit 0
      fi
      if [ -z "$(find constant -path '*/polyMesh/points*')" ]; then
        # Any further preparation is the engineer's, since a case that lacks it may run and be wrong.
        more=$(find . -maxdepth 2 \( -name 'Allrun*' -o -name '*.orig' -o -path './system/*Dict' \) \
          ! -name controlDict ! -name '*blockMeshDict' ! -name decomposeParDict | head -n 1)
        [ -z "$more" ] ||
          refuse "The case has no mesh, and $more shows that blockMesh is not enough. Prepare the case, then submit it."
        blockMesh
      fi
      [ "$NIGHTGRID_RANKS" -gt 1 ] || exit 0
      if [ "$(entry numberOfSubdomains decomposeParDict)" != "$NIGHTGRID_RANKS" ]; then
        echo "Setting system/decomposeParDict to the job's $NIGHTGRID_RANKS ranks."
        dict=system/decomposeParDict
        [ -e $dict ] || echo 'FoamFile { version 2.0; format ascii; class dictionary; object decomposeParDict; }' >$dict
        chmod u+w $dict
        case $(entry method decomposeParDict) in
          scotch | metis | kahip) ;;
          *) printf '\nmethod hierarchical;\nhierarchicalCoeffs { n (%s 1 1); order xyz; }\n' "$NIGHTGRID_RANKS" >>$dict ;;
        esac
        printf '\nnumberOfSubdomains %s;\n' "$NIGHTGRID_RANKS" >>$dict
      fi
      if [ -e constant/regionProperties ]; then decomposePar -allRegions; else decomposePar; fi
    checkpoint:
      # A write on request would shift all later write times, so the case's own are the checkpoints.
      files: '(?:processor\d+/)?(-?\d[-+.\de]*)/.*'
      beforeResume: |
        chmod u+w system/controlDict
        printf '\n// Resumed at %s\nstartFrom latestTime;\n' "$NIGHTGRID_POSITION" >>system/controlDict
        # What was sampled after the checkpoint's time is sampled again.
        [ ! -d postProcessing ] || find postProcessing -type d -name '[0-9]*' -prune |
          awk -F/ '$NF ~ /^[-+.0-9e]+$/ && $NF + 0 > ENVIRON["NIGHTGRID_POSITION"] + 0' |
          while read -r later; do rm -r "$later"; done
    progress: |
      awk -v end="$(foamDictionary -entry endTime -value system/controlDict | tail -n 1)" '
        /^Time = / { time = $3 }
        END { if (time != "" && end > 0) printf "%.12f\n", 100 * time / end }' "$NIGHTGRID_OUTPUT"
    after: |
      if [ "$NIGHTGRID_RANKS" -gt 1 ] && [ -n "$(foamListTimes -processor)" ]; then
        if [ -e constant/regionProperties ]; then reconstructPar -allRegions; else reconstructPar; fi
      fi
      # Each resume begins a function's time series in a new folder. Join them, as in an unbroken run.
      [ -d postProcessing ] || exit 0
      sed -n 's|^// Resumed at ||p' system/controlDict | sort -gru | while read -r time; do
        find postProcessing -type f -path "*/$time/*" | while read -r part; do
          grep -q '^#[[:space:]]*Time' "$part" || continue
          series=${part%/"$time"/*} name=${part##*/"$time"/}
          earlier=$(ls "$series" | sort -g | awk -v time="$time" '$0 + 0 < time + 0' | tail -n 1)
          [ -f "$series/$earlier/$name" ] || continue
          {
            awk -v time="$time" '/^#/ { print; next } $1 + 0 > time + 0 || rows++ && $1 + 0 < last { exit } { last = $1 + 0; print }' "$series/$earlier/$name"
            awk -v time="$time" '!/^#/ && $1 + 0 > time + 0' "$part"
          } >"$TMPDIR/joined"
          cat "$TMPDIR/joined" >"$series/$earlier/$name"
          rm "$part"
          rmdir "$series/$time" 2>/dev/null || true
        done
      done
