# Headroom, PostgreSQL, Prometheus and Grafana: `docker compose up -d`. docs/deployment.md says how to sign in.
name: headroom

x-service: &service
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  logging: {driver: local}

services:
  # Makes the secrets that are missing, then exits. Each has its own volume, so a service sees only those it needs.
  secrets:
    image: &postgres postgres:18
    network_mode: none
    entrypoint: [bash, -euo, pipefail, -c]
    command:
      - |
        random() { od -An -N24 -tx1 /dev/urandom | tr -d ' \n'; }
        cd /run/secrets
        for file in database/spring.datasource.password admin/headroom.admin-token read/headroom.read-token grafana/password; do
          [ -s "$$file" ] || { random; echo; } >"$$file"
        done
        # Prometheus holds what the read token guards, so that token is its password too. It wants a bcrypt hash.
        perl -nle 'BEGIN { $$salt = shift } print "basic_auth_users: {headroom: ", crypt($$_, q($$2b$$08$$) . $$salt), "}"' \
          "$$(random)" read/headroom.read-token >read/prometheus-web.yml
        chmod 644 */*
    volumes:
      - database-password:/run/secrets/database
      - admin-token:/run/secrets/admin
      - read-token:/run/secrets/read
      - grafana-password:/run/secrets/grafana
    # The image declares a volume here.
    tmpfs: [/var/lib/postgresql]

  postgres:
    <<: *service
    image: *postgres
    environment:
      POSTGRES_USER: headroom
      POSTGRES_PASSWORD_FILE: /run/secrets/database/spring.datasource.password
    shm_size: 256m
    stop_grace_period: 1m
    networks: [database]
    volumes:
      - postgres:/var/lib/postgresql
      - database-password:/run/secrets/database:ro
    healthcheck:
      # Over TCP: on the first start a temporary server answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=headroom]
      interval: 5s
      start_period: 1m
    depends_on:
      secrets: {condition: service_completed_successfully}

  headroom:
    <<: *service
    build: .
    environment:
      SPRING_DATASOURCE_URL: jdbc:postgresql://postgres/headroom
      SPRING_DATASOURCE_USERNAME: headroom
      # Each file in these folders is a setting.
      SPRING_CONFIG_IMPORT: configtree:/run/secrets/*/
      SPRING_PROFILES_ACTIVE: ${HEADROOM_PROFILE:-default}
      # For signing in with your company, from .env. One that is not set there keeps its default.
      HEADROOM_PUBLIC_URL:
      HEADROOM_SIGNIN_ISSUER:
      HEADROOM_SIGNIN_CLIENTID:
      HEADROOM_SIGNIN_CLIENTSECRET:
      HEADROOM_SIGNIN_ROLES:
      HEADROOM_SIGNIN_CLAIM:
      HEADROOM_SIGNIN_SCOPES:
      HEADROOM_SIGNIN_LIFETIME:
    ports: ["${HEADROOM_LISTEN:-127.0.0.1:8080}:8080"]
    read_only: true
    cap_drop: [ALL]
    mem_limit: 2560m
    stop_grace_period: 45s
    networks: [default, database]
    volumes:
      # On disk, because a tmpfs would hold heap dumps in memory.
      - scratch:/tmp
      - database-password:/run/secrets/database:ro
      - admin-token:/run/secrets/admin:ro
      - read-token:/run/secrets/read:ro
    depends_on:
      postgres: {condition: service_healthy}

  prometheus:
    <<: *service
    image: prom/prometheus:v3.13.4
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --web.config.file=/run/secrets/read/prometheus-web.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=90d
    cap_drop: [ALL]
    configs:
      - {source: prometheus, target: /etc/prometheus/prometheus.yml}
    volumes:
      - prometheus:/prometheus
      - ./helm/files/alerts.yaml:/etc/prometheus/alerts.yaml:ro
      - read-token:/run/secrets/read:ro
    healthcheck:
      test:
        - CMD-SHELL
        - >-
          wget -q -O /dev/null http://127.0.0.1:9090/-/ready
          --header "Authorization: Basic $$(printf headroom:%s $$(cat /run/secrets/read/headroom.read-token) | base64 | tr -d '\n')"
      interval: 10s
      start_period: 1m
    depends_on:
      secrets: {condition: service_completed_successfully}

  grafana:
    <<: *service
    image: grafana/grafana:13.2.3
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /run/secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/fleet.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    ports: ["${GRAFANA_LISTEN:-127.0.0.1:3000}:3000"]
    cap_drop: [ALL]
    configs:
      - {source: grafana-datasource, target: /etc/grafana/provisioning/datasources/headroom.yml}
      - {source: grafana-dashboards, target: /etc/grafana/provisioning/dashboards/headroom.yml}
    volumes:
      - grafana:/var/lib/grafana
      - ./helm/files/dashboards:/etc/grafana/dashboards:ro
      - grafana-password:/run/secrets/grafana:ro
      - read-token:/run/secrets/read:ro
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, http://127.0.0.1:3000/api/health]
      interval: 10s
      start_period: 2m
    depends_on:
      prometheus: {condition: service_healthy}

configs:
  prometheus:
    content: |
      global: {scrape_interval: 15s, evaluation_interval: 1m}
      rule_files: [/etc/prometheus/alerts.yaml]
      scrape_configs:
        - job_name: headroom
          metrics_path: /actuator/prometheus
          authorization: {credentials_file: /run/secrets/read/headroom.read-token}
          static_configs: [{targets: ["headroom:8080"]}]
        - job_name: headroom-fleet
          metrics_path: /metrics/fleet
          scrape_interval: 1m
          scrape_timeout: 30s
          authorization: {credentials_file: /run/secrets/read/headroom.read-token}
          static_configs: [{targets: ["headroom:8080"]}]
  grafana-datasource:
    content: |
      apiVersion: 1
      datasources:
        - name: Prometheus
          uid: prometheus
          type: prometheus
          access: proxy
          url: http://prometheus:9090
          isDefault: true
          basicAuth: true
          basicAuthUser: headroom
          secureJsonData:
            basicAuthPassword: $$__file{/run/secrets/read/headroom.read-token}
  grafana-dashboards:
    content: |
      apiVersion: 1
      providers:
        - name: Headroom
          folder: Headroom
          type: file
          options: {path: /etc/grafana/dashboards}

networks:
  database: {internal: true}

volumes:
  postgres:
  prometheus:
  grafana:
  scratch:
  database-password:
  admin-token:
  read-token:
  grafana-password:
