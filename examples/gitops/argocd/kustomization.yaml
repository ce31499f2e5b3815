# Health checks for Argo CD. List this folder under "components" where you install it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
configMapGenerator:
  - name: argocd-cm
    behavior: merge
    options: {disableNameSuffixHash: true}
    files:
      - resource.customizations.health.nightgrid.io_TimeWindow=ready.lua
      - resource.customizations.health.nightgrid.io_DesktopPool=ready.lua
      - resource.customizations.health.nightgrid.io_Solver=ready.lua
      - resource.customizations.health.nightgrid.io_DynaJob=job.lua
