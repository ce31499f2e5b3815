# Holds twelve dedicated cores until a file with the name of its folder and ".done" appears.
apiVersion: nightgrid.io/v1alpha1
kind: DynaJob
metadata:
  name: wait
  namespace: crash
spec:
  solverName: shell
  storage:
    path: "${JOB_FOLDER}"
  input: wait.sh
  runAs:
    user: ${USER_ID}
    group: ${GROUP_ID}
  ranks: 12
  placement:
    hosts: Dedicated
