# A job can print the Secrets that it names, so only those who may read them can name them, or change
# the variables and the postRun of a job that does. An environment may also be named by its maker,
# whose user name is part of the Secret's name.
{{- $ownEnvironment := "'nightgrid-env-%x-'.format([request.userInfo.username])" }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-job-secrets") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [nightgrid.io]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE]
        resources: [dynajobs]
  matchConditions:
    - name: names-a-secret
      expression: >-
        object.?spec.?secretEnv.hasValue() || object.?spec.?storage.?s3.hasValue()
        || object.?spec.?command.?environmentSecret.hasValue()
    - name: is-new-or-runs-something-new
      expression: >-
        oldObject == null || object.spec.?secretEnv != oldObject.spec.?secretEnv
        || object.spec.?env != oldObject.spec.?env || object.spec.?postRun != oldObject.spec.?postRun
  variables:
    - name: secrets
      expression: >-
        (has(object.spec.secretEnv) ? object.spec.secretEnv.map(v, v.secretName) : [])
        + (has(object.spec.storage.s3) ? [object.spec.storage.s3.secretName] : [])
        + [object.spec.?command.?environmentSecret.orValue('')]
        .filter(name, name != '' && !name.startsWith({{ $ownEnvironment }}))
  # One expression can afford only two checks, so each of the 18 possible Secrets has its own.
  validations:
    {{- range $index := until 18 }}
    - expression: >-
        size(variables.secrets) <= {{ $index }} || authorizer.group('').resource('secrets')
        .namespace(request.namespace).name(variables.secrets[{{ $index }}]).check('get').allowed()
      reason: Forbidden
      messageExpression: >-
        'The job names Secret ' + variables.secrets[{{ $index }}] + ', which you may not read. Ask an administrator for the verb get on it.'
    {{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-job-secrets") }}
spec:
  policyName: nightgrid-job-secrets
  validationActions: [Deny]
---
# Engineers may write Secrets so that submit can keep their environments. RBAC can't limit that to a
# type or to a name's beginning, so this does, for all who may submit jobs and may not read Secrets.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-environments") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: ["*"]
        operations: [CREATE, UPDATE, DELETE]
        resources: [secrets]
  matchConditions:
    - name: by-an-engineer
      expression: >-
        authorizer.group('nightgrid.io').resource('dynajobs').namespace(request.namespace).check('create').allowed()
    - name: who-may-not-read-secrets
      expression: >-
        !authorizer.group('').resource('secrets').namespace(request.namespace).check('get').allowed()
  variables:
    - name: secret
      expression: "request.operation == 'DELETE' ? oldObject : object"
  validations:
    - expression: >-
        variables.secret.type == 'nightgrid.io/environment'
        && variables.secret.metadata.name.startsWith({{ $ownEnvironment }})
      reason: Forbidden
      message: An engineer may write only the Secrets in which submit keeps that engineer's environment.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-environments") }}
spec:
  policyName: nightgrid-environments
  validationActions: [Deny]
---
# RBAC can't limit the operator to one type of Secret, so this does.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-gang-keys") }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: ["*"]
        operations: [CREATE, DELETE]
        resources: [secrets]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:nightgrid-operator'
  validations:
    - expression: >-
        request.operation == 'DELETE' ? oldObject.type == 'nightgrid.io/gang-key'
        : object.type == 'nightgrid.io/gang-key'
        || (request.namespace == '{{ .Release.Namespace }}' && object.metadata.name == 'nightgrid-order-key')
      reason: Forbidden
      message: The operator may create and delete only the keys of gangs, and create its own order key.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
{{ include "nightgrid.clusterMetadata" (list . "nightgrid-gang-keys") }}
spec:
  policyName: nightgrid-gang-keys
  validationActions: [Deny]
