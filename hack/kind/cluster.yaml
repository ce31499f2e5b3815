# A control plane alone. The hosts are agents, which need neither a pod network nor kube-proxy.
kind: Cluster
apiVersion: kind.x-k8s.io/v1alpha4
networking:
  disableDefaultCNI: true
  kubeProxyMode: none
nodes:
  - role: control-plane
