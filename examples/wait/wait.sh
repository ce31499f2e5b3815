#!/bin/sh
until [ -e "$NIGHTGRID_JOB_DIR.done" ]; do sleep 0.5; done
echo "Released in attempt $NIGHTGRID_ATTEMPT." >released.txt
