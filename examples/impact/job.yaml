# A 12-rank LAMMPS run that takes whatever hosts are free.
apiVersion: nightgrid.io/v1alpha1
kind: DynaJob
metadata:
  name: impact
  namespace: crash
spec:
  solverName: lammps
  storage:
    path: "${JOB_FOLDER}"
  input: in.impact
  runAs:
    user: ${USER_ID}
    group: ${GROUP_ID}
  ranks: 12
  args: [-var, chunks, "50", -var, pace, "1"] # Fifty runs of at least a second each.
  checkpoint:
    every: 4s # The default, 20m, suits a run of ten hours.
