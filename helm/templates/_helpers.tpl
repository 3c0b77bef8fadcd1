{{- define "headroom.name" -}}
{{- $name := contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) -}}
{{- $name | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "headroom.selector" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "headroom.labels" -}}
{{ include "headroom.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{/* An object's metadata. Takes the root, the values that may hold its labels and annotations, and maybe a suffix. */}}
{{- define "headroom.metadata" -}}
name: {{ include "headroom.name" .root }}{{ .suffix }}
namespace: {{ .root.Release.Namespace | quote }}
labels: {{- merge (include "headroom.labels" .root | fromYaml) (.values.labels | default dict) | toYaml | nindent 2 }}
{{- with .values.annotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end -}}
