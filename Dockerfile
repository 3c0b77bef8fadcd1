# The jar is the same on every platform, so it is built on the builder's own.
FROM --platform=$BUILDPLATFORM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /build
COPY pom.xml ./
COPY .mvn .mvn
COPY db/migration db/migration
COPY src/main src/main
RUN --mount=type=cache,target=/root/.m2 mvn -B -ntp -Dquick -DskipTests package
# The jar has a PostgreSQL for each platform, and the image keeps only its own.
ARG TARGETARCH
RUN java -Djarmode=tools -jar target/headroom.jar extract --layers --destination layers \
 && find layers -name 'embedded-postgres-binaries-*' ! -name "*-linux-$TARGETARCH*" -delete

FROM eclipse-temurin:25-jre-noble
# Any user can run it, as under "docker run --user": /data is open as /tmp is, and what Headroom puts there is private.
# For a user without a passwd entry, nss_wrapper lets initdb make the embedded database.
RUN apt-get update && apt-get install -y --no-install-recommends libnss-wrapper && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home headroom && install -d -o headroom -g headroom -m 1777 /data
WORKDIR /app
# The libraries rarely change, so an upgrade usually pulls only the last layer.
COPY --from=build /build/layers/dependencies/ ./
COPY --from=build /build/layers/application/ ./

# A fixed heap, not a share of the container: the dump analyser is a second JVM with 1 GiB of its own.
ENV JDK_JAVA_OPTIONS="-Xmx512m -XX:+UseParallelGC -XX:+ExitOnOutOfMemoryError"
ENV SERVER_PORT=8080
# Used only for the embedded database, or for an admin token that Headroom has to make.
ENV HEADROOM_DATA_DIR=/data
VOLUME /data
USER 10001:10001
EXPOSE 8080

# The base image has neither curl nor wget.
HEALTHCHECK --interval=10s --timeout=5s --start-period=2m CMD ["bash", "-c", \
  "exec 3<>/dev/tcp/127.0.0.1/$SERVER_PORT && printf 'GET /actuator/health/readiness HTTP/1.0\\r\\n\\r\\n' >&3 && grep -q '^HTTP/1.1 200' <&3"]
ENTRYPOINT ["java", "-jar", "/app/headroom.jar"]
