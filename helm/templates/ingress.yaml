{{- if .Values.ingress.enabled }}
{{- $host := required "Set ingress.host." .Values.ingress.host }}
{{- $all := eq .Values.ingress.expose "all" }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {{- include "headroom.metadata" (dict "root" . "values" .Values.ingress) | nindent 2 }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - hosts: [{{ quote $host }}]
      secretName: {{ quote . }}
  {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          {{- range $all | ternary (list "/") (list "/api/v1/batches" "/api/v1/heap-dumps" "/api/v1/sdk-instructions" "/v1/logs") }}
          - path: {{ . }}
            pathType: {{ $all | ternary "Prefix" "Exact" }}
            backend:
              service:
                name: {{ include "headroom.name" $ }}
                port: {name: http}
          {{- end }}
{{- end }}
