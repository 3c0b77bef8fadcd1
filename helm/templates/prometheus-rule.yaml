{{- if .Values.prometheusRule.enabled }}
{{- $unmatched := .Values.prometheusRule.without }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- include "headroom.metadata" (dict "root" . "values" .Values.prometheusRule) | nindent 2 }}
spec:
  groups:
    {{- range (.Files.Get "files/alerts.yaml" | fromYaml).groups }}
    {{- $rules := list }}
    {{- range .rules }}
    {{- if not (has .alert $.Values.prometheusRule.without) }}
    {{- $rules = append $rules . }}
    {{- end }}
    {{- $unmatched = without $unmatched .alert }}
    {{- end }}
    - name: {{ .name }}
      rules: {{- toYaml $rules | nindent 8 }}
    {{- end }}
{{- with $unmatched }}
{{- fail (printf "prometheusRule.without names no such alert: %s" (join ", " .)) }}
{{- end }}
{{- end }}
