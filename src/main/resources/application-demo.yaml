# The simulated fleet stays apart from real data: in its own embedded database, or in its own schema of yours.
headroom.data-subfolder: demo
spring:
  flyway.default-schema: headroom_demo
  datasource.hikari.schema: headroom_demo
