apiVersion: v1
kind: Service
metadata: {{- include "headroom.metadata" (dict "root" . "values" .Values.service) | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "headroom.selector" . | nindent 4 }}
  ports:
    - name: http
      port: {{ .Values.service.port }}
      targetPort: http
