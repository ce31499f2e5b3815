apiVersion: nightgrid.io/v1alpha1
kind: Solver
metadata:
  name: lammps
spec:
  dialect: Lammps
  executable: /usr/bin/lmp
  mpi: {flavor: OpenMpi}
  default: true
---
# Runs a job's input as a shell script, once, on the first host.
apiVersion: nightgrid.io/v1alpha1
kind: Solver
metadata:
  name: shell
spec:
  dialect: Command
  executable: /bin/sh
