{{- if .Values.serviceMonitor.enabled }}
{{- $key := required "The ServiceMonitor needs a read token. Set tokens.readKey." .Values.tokens.readKey }}
{{- $authorization := dict "credentials" (dict "name" .Values.tokens.existingSecret "key" $key) | toJson }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- include "headroom.metadata" (dict "root" . "values" .Values.serviceMonitor) | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "headroom.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.processInterval }}
      authorization: {{ $authorization }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: headroom}
    # Every replica gives the same fleet figures, so they must be scraped once. Each pod's target is pointed at the
    # Service and loses the labels that tell it apart. Prometheus merges targets that are equal.
    - port: http
      path: /metrics/fleet
      interval: {{ .Values.serviceMonitor.fleetInterval }}
      scrapeTimeout: {{ .Values.serviceMonitor.fleetTimeout }}
      authorization: {{ $authorization }}
      relabelings:
        - {action: replace, targetLabel: job, replacement: headroom-fleet}
        - action: replace
          targetLabel: __address__
          replacement: {{ include "headroom.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.port }}
        - {action: labeldrop, regex: pod|container|node}
{{- end }}
