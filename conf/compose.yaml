# docker compose -f conf/compose.yaml up -d        See docs/containers.md.
services:
  picket:
    build: {context: .., dockerfile: Containerfile}
    restart: unless-stopped
    ports:
      # Take out 127.0.0.1 to let other machines in. Every client needs a token either way.
      - 127.0.0.1:7420:7420
      - 127.0.0.1:7421:7421
    volumes:
      - data:/data
      # The folder, not the file: an editor that saves by renaming would leave a mounted file behind.
      - .:/etc/picket:ro
    environment:
      PICKET_CONFIG: /etc/picket/picket.yaml
      # Left empty, the first start makes a token: docker compose cp picket:/data/admin.token .
      PICKET_TOKEN: ${PICKET_TOKEN:-}
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    stop_grace_period: 30s

volumes:
  data:
