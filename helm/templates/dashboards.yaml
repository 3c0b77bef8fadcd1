{{- if .Values.dashboards.enabled }}
{{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
{{- $suffix := printf "-dashboard-%s" (base $path | trimSuffix ".json") }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "headroom.metadata" (dict "root" $ "values" $.Values.dashboards "suffix" $suffix) | nindent 2 }}
data:
  # The sidecar puts every chart's dashboards in one folder.
  headroom-{{ base $path }}: | {{- $.Files.Get $path | trim | nindent 4 }}
{{- end }}
{{- end }}
