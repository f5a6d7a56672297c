# docker build -f Containerfile -t picket .        (or podman build -t picket .)
FROM docker.io/library/debian:13-slim AS build
COPY . /picket
RUN /picket/dev package container

FROM scratch
COPY --from=build /picket/build/container/ /
COPY --from=build --chown=65532:65532 /picket/build/container/var/empty /data
USER 65532:65532
ENV PICKET_ZONES=/etc/picket/zones.yaml PICKET_DATA=/data \
    PICKET_LISTEN=0.0.0.0:7420 PICKET_HTTP=0.0.0.0:7421 PATH=/usr/bin
VOLUME /data
EXPOSE 7420 7421
HEALTHCHECK --interval=10s --start-period=60s CMD ["picket", "health"]
ENTRYPOINT ["picket"]
CMD ["serve", "--make-token"]
