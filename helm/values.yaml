image:
  # Required: where you pushed the image that the Dockerfile builds.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

database:
  # Required: PostgreSQL 15 or later. With a certificate from a public authority, as
  #   jdbc:postgresql://host/headroom?sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory
  # With your own or your provider's, mount its CA through volumes and volumeMounts, and name it, as
  #   jdbc:postgresql://host/headroom?sslmode=verify-full&sslrootcert=/etc/headroom/ca/ca.crt
  url: ""
  username: headroom
  # Required: the Secret that holds the password.
  existingSecret: ""
  passwordKey: password

tokens:
  # Required: the Secret that holds the admin token and, for the ServiceMonitor, a read token.
  existingSecret: ""
  adminKey: admin-token
  # Empty if the Secret has no read token.
  readKey: read-token

# Where people open Headroom, as in https://headroom.example.com.
publicUrl: ""

# Signing in with OpenID Connect, which needs publicUrl. docs/access.md explains the values.
signIn:
  issuer: ""
  clientId: ""
  # The Secret that holds the client's secret. Empty for a public client.
  existingSecret: ""
  clientSecretKey: client-secret
  claim: groups
  scopes: [profile, email]
  lifetime: 12h
  # Each is like sre=admin or shop-team=maintainer:com.example.shop.
  roles: []

replicas: 2
autoscaling:
  enabled: false
  minReplicas: 2
  # docs/configuration.md counts the connections of a replica. PostgreSQL allows 100 unless told otherwise.
  maxReplicas: 4
  targetCpuPercent: 70
disruptionBudget:
  enabled: true
  maxUnavailable: 1

# The service's JVM. The dump analyser is a second one, with a heap of 1 GiB, in the same container.
javaOptions: -Xmx512m -XX:+UseParallelGC -XX:+ExitOnOutOfMemoryError
resources:
  requests:
    cpu: "1"
    memory: 2560Mi
    ephemeral-storage: 5Gi
  limits:
    memory: 2560Mi
# /tmp, the only place that a pod writes. It holds a heap dump of up to 2 GiB and its inflated copy.
scratchSize: 5Gi

# Further settings and files, in Kubernetes' own forms.
env: []
volumes: []
volumeMounts: []

podAnnotations: {}
podLabels: {}
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile:
    type: RuntimeDefault
nodeSelector: {}
tolerations: []
affinity: {}

service:
  type: ClusterIP
  port: 8080
  annotations: {}

ingress:
  enabled: false
  # "ingest" publishes only the paths that devices post to. "all" adds the web pages and the REST API.
  expose: ingest
  host: ""
  className: ""
  # Without one, TLS has to end in front of the Ingress.
  tlsSecret: ""
  annotations: {}

# These two need the Prometheus Operator. Their labels are the ones that your Prometheus selects by.
serviceMonitor:
  enabled: false
  labels: {}
  processInterval: 15s
  fleetInterval: 1m
  fleetTimeout: 30s
prometheusRule:
  enabled: false
  labels: {}
  # Names of alerts to leave out, say to replace one with a threshold of your own.
  without: []

# ConfigMaps for Grafana's dashboard sidecar.
dashboards:
  enabled: false
  labels:
    grafana_dashboard: "1"
  annotations: {}
