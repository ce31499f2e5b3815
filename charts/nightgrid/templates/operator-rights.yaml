# The operator's identity, and all that it may do but for enrolment.
apiVersion: v1
kind: ServiceAccount
{{ include "nightgrid.metadata" (list . "nightgrid-operator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-operator") }}
rules:
  # It never writes to a spec.
  - apiGroups: [nightgrid.io]
    resources: [timewindows, desktoppools, solvers, jobqueues, dynajobs]
    verbs: [list, watch]
  - apiGroups: [nightgrid.io]
    resources: [timewindows/status, desktoppools/status, solvers/status, dynajobs/status]
    verbs: [update]
  # Annotations, and the end of a finished job's time to live.
  - apiGroups: [nightgrid.io]
    resources: [dynajobs]
    verbs: [patch, delete]
  - apiGroups: [nightgrid.io]
    resources: [usagerecords]
    verbs: [get, create, update, deletecollection]
  # Where owner references are policed, a pod needs this to block its job's deletion.
  - apiGroups: [nightgrid.io]
    resources: [dynajobs/finalizers]
    verbs: [update]
  # A desktop's pool label, policy and cordon, and the succession of order keys.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch, patch]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, delete]
  # Each attempt's key. It can read none, and the policy nightgrid-gang-keys keeps it to that type.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create, delete]
  # The grants of user and group ids, and the shares.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [list, watch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
  # The desktops' names.
  - apiGroups: [flowcontrol.apiserver.k8s.io]
    resources: [flowschemas]
    resourceNames: [nightgrid-desktops]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-operator") }}
{{ include "nightgrid.grantToOperator" (list . "ClusterRole" "nightgrid-operator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "nightgrid.metadata" (list . "nightgrid-operator") }}
rules:
  - apiGroups: [""]
    resources: [secrets, configmaps]
    resourceNames: [nightgrid-order-key]
    verbs: [get, update]
  # RBAC can't limit a create to one name.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [create]
  # The election.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [nightgrid-operator]
    verbs: [get, update]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "nightgrid.metadata" (list . "nightgrid-operator") }}
{{ include "nightgrid.grantToOperator" (list . "Role" "nightgrid-operator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-operator") }}
  namespace: kube-node-lease
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-operator") }}
  namespace: kube-node-lease
{{ include "nightgrid.grantToOperator" (list . "Role" "nightgrid-operator") }}
