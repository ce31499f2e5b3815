# The operator's identity, and all that it may do.
apiVersion: v1
kind: Namespace
metadata:
  name: nightgrid-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nightgrid-operator
  namespace: nightgrid-system
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nightgrid-operator
rules:
  # It never writes to a spec.
  - apiGroups: [nightgrid.io]
    resources: [timewindows, desktoppools, solvers, jobqueues, dynajobs]
    verbs: [list, watch]
  - apiGroups: [nightgrid.io]
    resources: [timewindows/status, desktoppools/status, dynajobs/status]
    verbs: [update]
  # Where owner references are policed, a pod needs this to block its job's deletion.
  - apiGroups: [nightgrid.io]
    resources: [dynajobs/finalizers]
    verbs: [update]
  # A desktop's pool label, policy and cordon.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  # The grants of user and group ids, and the shares.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nightgrid-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: nightgrid-operator}
subjects:
  - {kind: ServiceAccount, name: nightgrid-operator, namespace: nightgrid-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nightgrid-operator
  namespace: nightgrid-system
rules:
  - apiGroups: [""]
    resources: [secrets, configmaps]
    resourceNames: [nightgrid-order-key]
    verbs: [get]
  # RBAC can't limit a create to one name.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: nightgrid-operator
  namespace: nightgrid-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: nightgrid-operator}
subjects:
  - {kind: ServiceAccount, name: nightgrid-operator, namespace: nightgrid-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nightgrid-operator
  namespace: kube-node-lease
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: nightgrid-operator
  namespace: kube-node-lease
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: nightgrid-operator}
subjects:
  - {kind: ServiceAccount, name: nightgrid-operator, namespace: nightgrid-system}
