# The three fastest idle desktops of the studio.
apiVersion: nightgrid.io/v1alpha1
kind: DesktopPool
metadata:
  name: design-studio
spec:
  timeWindowName: nights
  nodeSelector:
    matchLabels: {site: studio}
  criteria:
    minFreeDisk: 200Mi # The example model is small. The default, 18Gi, suits a crash model.
    forbiddenProcesses: ["catia*", "CNEXT"]
    minIdle: 30m
  rankBy: [CpuFactor, Memory]
  size: {policy: Fixed, max: 3}
