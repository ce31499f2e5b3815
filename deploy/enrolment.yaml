# Lets desktops ask for certificates, and the operator decide on them.
apiVersion: v1
kind: Namespace
metadata:
  name: nightgrid-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
# All that a join file's token may do.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nightgrid-join
rules:
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [create, get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nightgrid-join
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: nightgrid-join}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:bootstrappers:nightgrid"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nightgrid-enrolment
rules:
  # The patch is an annotation that says why a request waits.
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests]
    verbs: [get, list, watch, patch]
  - apiGroups: [certificates.k8s.io]
    resources: [certificatesigningrequests/approval]
    verbs: [update]
  - apiGroups: [certificates.k8s.io]
    resources: [signers]
    resourceNames: [kubernetes.io/kube-apiserver-client-kubelet, kubernetes.io/kubelet-serving]
    verbs: [approve]
  # Whose a name or an address is.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nightgrid-enrolment
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: nightgrid-enrolment}
subjects:
  - {kind: ServiceAccount, name: nightgrid-operator, namespace: nightgrid-system}
---
# The rules that "kubectl nightgrid enroll" leaves.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nightgrid-enrolment
  namespace: nightgrid-system
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: nightgrid-enrolment
  namespace: nightgrid-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: nightgrid-enrolment}
subjects:
  - {kind: ServiceAccount, name: nightgrid-operator, namespace: nightgrid-system}
