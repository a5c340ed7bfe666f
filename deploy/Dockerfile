# The server, with the agent at /opt/dwell/dwell-agent.jar. From the repository's root:
#   docker build -f deploy/Dockerfile -t dwell .
FROM node:22-bookworm-slim AS node

FROM maven:3.9-eclipse-temurin-17 AS build
COPY --from=node /usr/local/ /usr/local/
WORKDIR /src
COPY . .
RUN mvn -B -q package -Dmaven.test.skip=true -pl apps/cli -am

FROM eclipse-temurin:21-jre
COPY --from=build /src/apps/cli/target/dwell /opt/dwell
RUN useradd --uid 10001 --create-home dwell && install -d -o dwell /data
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 4141
# It refuses to start until it is given --token-file or --no-auth.
ENTRYPOINT ["/opt/dwell/bin/dwell", "server", "--bind", "0.0.0.0", "--data", "/data"]
