listen: 0.0.0.0:7420
http: "[::1]:7421"
data: state
retain: {days: 7, megabytes: 1024}
record: {days: 1, megabytes: 8}
webhook_urls: ["http://127.0.0.1:9000/"]
offline_after: 30
log: debug
worlds:
  - {match: "everon-*", zones: short.yaml, background: {image: short.yaml, bounds: [[0, 0], [9, 9]]}}
tokens:
  - {name: a, secret_file: short.yaml, can: [send, watch, edit, manage], worlds: ["everon-1"], limits: {entities: 5}}
  - {name: b, secret: "sixteen-characters", can: [watch], owners: [blue]}
tls: {cert: short.yaml, key: short.yaml}
webhooks:
  - {name: c, url_file: short.yaml, format: discord, owners: [blue], types: [alarm]}
  - {url: "http://127.0.0.1:9000/hook", format: json, secret: s, zones: [a], entities: [1]}
nats: {url: "nats://127.0.0.1:4222", node: n1, credentials: short.yaml}
limits: {entities: 10, presences: 10, step_events: 10, worlds: 1, connections: 4, request_seconds: 3}
