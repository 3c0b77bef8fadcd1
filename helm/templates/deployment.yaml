{{- $url := .Values.database.url }}
{{- if and (contains "sslmode=verify-" $url) (not (regexMatch "ssl(rootcert|factory)=" $url)) (not .Values.volumeMounts) }}
{{- fail "database.url verifies the server, but names no CA. Add sslrootcert=, or for a public authority sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory." }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "headroom.metadata" (dict "root" . "values" dict) | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "headroom.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "headroom.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      automountServiceAccountToken: false
      # A Service named "headroom" or "server" would otherwise set variables that Spring reads as settings.
      enableServiceLinks: false
      # The preStop pause, then up to 30 seconds for the requests in flight.
      terminationGracePeriodSeconds: 45
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $field := list "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "headroom.selector" . | nindent 14 }}
      containers:
        - name: headroom
          {{- $repository := required "Set image.repository to where you pushed the image." .Values.image.repository }}
          image: {{ printf "%s:%s" $repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            - {name: http, containerPort: 8080}
          env:
            - name: JDK_JAVA_OPTIONS
              value: {{ .Values.javaOptions | quote }}
            - name: SPRING_DATASOURCE_URL
              value: {{ required "Set database.url to the JDBC URL of a PostgreSQL." .Values.database.url | quote }}
            - name: SPRING_DATASOURCE_USERNAME
              value: {{ .Values.database.username | quote }}
            # Each file in this folder is a setting.
            - name: SPRING_CONFIG_IMPORT
              value: configtree:/etc/headroom/secrets/
            {{- if or .Values.publicUrl .Values.signIn.issuer }}
            - name: HEADROOM_PUBLIC_URL
              value: {{ required "Set publicUrl, which the provider sends people back to." .Values.publicUrl | quote }}
            {{- end }}
            {{- with .Values.signIn }}
            {{- if .issuer }}
            - {name: HEADROOM_SIGNIN_ISSUER, value: {{ quote .issuer }}}
            - {name: HEADROOM_SIGNIN_CLIENTID, value: {{ required "Set signIn.clientId." .clientId | quote }}}
            - {name: HEADROOM_SIGNIN_CLAIM, value: {{ quote .claim }}}
            - {name: HEADROOM_SIGNIN_SCOPES, value: {{ join "," .scopes | quote }}}
            - {name: HEADROOM_SIGNIN_LIFETIME, value: {{ quote .lifetime }}}
            {{- /* One variable each, since a group's name may hold a comma. */}}
            {{- range $index, $rule := .roles }}
            - {name: HEADROOM_SIGNIN_ROLES_{{ $index }}, value: {{ quote $rule }}}
            {{- end }}
            {{- end }}
            {{- end }}
            {{- with .Values.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          # The port opens after the migrations, which get ten minutes.
          startupProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /actuator/health/readiness, port: http}
            periodSeconds: 5
            timeoutSeconds: 4
          # Never asks the database: a restart would not bring it back.
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Keeps serving until the Service has stopped sending.
            preStop:
              exec:
                command: [sleep, "5"]
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
            - {name: secrets, mountPath: /etc/headroom/secrets, readOnly: true}
            {{- with .Values.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: scratch
          emptyDir:
            sizeLimit: {{ .Values.scratchSize }}
        - name: secrets
          projected:
            sources:
              - secret:
                  name: {{ required "Set database.existingSecret to the Secret with the database's password." .Values.database.existingSecret | quote }}
                  items:
                    - key: {{ .Values.database.passwordKey | quote }}
                      path: spring.datasource.password
              - secret:
                  name: {{ required "Set tokens.existingSecret to the Secret with the admin token." .Values.tokens.existingSecret | quote }}
                  items:
                    - key: {{ .Values.tokens.adminKey | quote }}
                      path: headroom.admin-token
                    {{- with .Values.tokens.readKey }}
                    - key: {{ quote . }}
                      path: headroom.read-token
                    {{- end }}
              {{- with .Values.signIn.existingSecret }}
              - secret:
                  name: {{ quote . }}
                  items:
                    - key: {{ $.Values.signIn.clientSecretKey | quote }}
                      path: headroom.sign-in.client-secret
              {{- end }}
        {{- with .Values.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
