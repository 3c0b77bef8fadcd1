# Headroom's own settings, and their defaults, are in docs/configuration.md.
spring:
  application.name: headroom
  main.banner-mode: off
  # What all connection pools share. Their sizes are in database/Pool.java.
  datasource.hikari:
    minimum-idle: 1
    # While the database is away, callers should hear 503 soon.
    connection-timeout: 2000
    validation-timeout: 1000
    # A 200 promises a durable commit, whatever the server's default. JIT only slows queries this short.
    connection-init-sql: >-
      set jit = off; set time zone 'UTC'; set idle_in_transaction_session_timeout = '5min';
      select set_config('synchronous_commit', 'on', false) where current_setting('synchronous_commit') = 'off'
    data-source-properties.socketTimeout: 120
  jdbc.template.fetch-size: 1000
  jpa.open-in-view: false
  jackson.default-property-inclusion: non_null
  task.scheduling.pool.size: 8
  # curl labels every upload as a form. These would consume it.
  mvc.formcontent.filter.enabled: false
  servlet:
    multipart.enabled: false
    encoding.enabled: false
  autoconfigure.exclude: org.springframework.boot.security.autoconfigure.UserDetailsServiceAutoConfiguration

server:
  compression.enabled: true
  tomcat:
    max-connections: 4096
    max-keep-alive-requests: -1
    connection-timeout: 20s
    keep-alive-timeout: 75s

management:
  endpoints.web.exposure.include: health, prometheus
  endpoint.health:
    probes.enabled: true
    group.readiness.include: readinessState, ingest
  # A connection that answers says little. IngestHealthIndicator asks for more.
  health.db.enabled: false
  # Their names break Prometheus's conventions.
  observations.enable.spring.security: false
  metrics.enable:
    jvm.compilation: false
    process.cpu.time: false
    system.cpu.count: false

springdoc:
  api-docs.enabled: true
  swagger-ui.enabled: true
  default-produces-media-type: application/json

logging.level:
  root: warn
  dev.headroom: info

# Google Play's limits on the p90 of anonymous memory, from February 2027. Play's GB is taken as GiB.
headroom.play.limits-gib:
  app:
    4g: {foreground: 2, service: 1, background: 1}
    6g: {foreground: 2.25, service: 1.25, background: 1.25}
    8g: {foreground: 2.25, service: 1.5, background: 1.5}
    12g: {foreground: 3.25, service: 1.75, background: 1.75}
    16g: {foreground: 4.25, service: 2, background: 2}
  game:
    4g: {foreground: 2.25, service: 2, background: 2}
    6g: {foreground: 2.75, service: 2.5, background: 2.5}
    8g: {foreground: 3.5, service: 2.75, background: 2.75}
    12g: {foreground: 4, service: 3.2, background: 3.2}
    16g: {foreground: 5, service: 3.5, background: 3.5}
