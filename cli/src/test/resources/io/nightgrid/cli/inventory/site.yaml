timewindows:
  - metadata: {name: nights}
    status: {nextClosing: "2027-01-12T06:00:00Z"}
desktoppools:
  - metadata: {name: studio}
    spec: {timeWindowName: nights, size: {max: 2}}
    status:
      desktops: 5
      idle: 3
      open: 2
      busy: 1
      excluded: {Lost: 1, OwnerActive: 1}
      conditions: [{type: Lending, status: "True", reason: WindowOpen}]
  - metadata: {name: unseen}
    spec: {timeWindowName: nights}
jobqueues:
  - metadata: {name: grid-1nd}
    spec: {priority: 4, maxCpuTime: 24h, maxRunTime: 36h}
  - metadata: {name: grid-1nh}
    spec: {priority: 6, maxCpuTime: 1h, maxRunTime: 2h, closesAt: "2027-01-12T00:00:00-05:00"}
  - metadata: {name: grid-1nw}
    spec: {priority: 3, maxCpuTime: 168h, maxRunTime: 240h, maxRunningJobs: 0, maxRanksPerUser: 48}
nodes:
  - metadata: {name: big, labels: {nightgrid.io/role: dedicated}}
    status: {allocatable: {cpu: 15500m}}
  - metadata: {name: drained, labels: {nightgrid.io/role: dedicated}}
    spec: {unschedulable: true}
    status: {allocatable: {cpu: "64"}}
  - metadata:
      name: ws-1
      labels: {nightgrid.io/role: desktop, node-restriction.kubernetes.io/nightgrid-pool: studio}
    status: {allocatable: {cpu: "4"}, conditions: [{type: NightgridAvailable, status: "True"}]}
  - metadata:
      name: ws-2
      labels: {nightgrid.io/role: desktop, node-restriction.kubernetes.io/nightgrid-pool: studio}
    status: {allocatable: {cpu: "4"}, conditions: [{type: NightgridAvailable, status: "True"}]}
  - metadata:
      name: ws-3
      labels: {nightgrid.io/role: desktop, node-restriction.kubernetes.io/nightgrid-pool: studio}
    spec: {unschedulable: true}
    status: {allocatable: {cpu: "4"}, conditions: [{type: NightgridAvailable, status: "True"}]}
  - metadata:
      name: ws-4
      labels: {nightgrid.io/role: desktop, node-restriction.kubernetes.io/nightgrid-pool: studio}
      annotations: {nightgrid.io/host: not a report}
    status:
      allocatable: {cpu: "4"}
      conditions: [{type: NightgridAvailable, status: "False", reason: OwnerActive, message: "\e[2J"}]
  - metadata:
      name: ws-5
      labels: {nightgrid.io/role: desktop, node-restriction.kubernetes.io/nightgrid-pool: studio}
    status: {conditions: [{type: Ready, status: Unknown}]}
dynajobs:
  - metadata: {namespace: crash, name: front}
    spec: {ranks: 4}
    status: {phase: Running, queueName: grid-1nd, attempt: {hosts: [{node: ws-1, ranks: 4}]}}
  - metadata: {namespace: grid, name: a, labels: {nightgrid.io/vo: atlas}}
    spec: {ranks: 1}
    status: {phase: Running, queueName: grid-1nh, attempt: {hosts: [{node: big, ranks: 1}]}}
  - metadata: {namespace: grid, name: b, labels: {nightgrid.io/vo: cms}, creationTimestamp: "2027-01-12T01:50:00Z"}
    spec: {ranks: 32, queueName: GRID_1nd}
    status: {phase: Pending, reason: DedicatedBusy}
  - metadata: {namespace: crash, name: new, creationTimestamp: "2027-01-12T01:59:00Z"}
    spec: {ranks: 12, runTime: 1h}
  - metadata: {namespace: crash, name: typo, creationTimestamp: "2027-01-11T02:00:00Z"}
    spec: {ranks: 1, queueName: lnog}
    status: {phase: Pending, reason: QueueMissing}
  - metadata: {namespace: crash, name: rests}
    spec: {ranks: 1}
    status: {phase: Suspended}
  - metadata: {namespace: crash, name: done}
    spec: {ranks: 1}
    status: {phase: Succeeded, finishedAt: "2027-01-11T02:00:00Z"}
