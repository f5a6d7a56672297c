# A sample daemon file, for `picket serve --config FILE`. As it stands it serves zones.yaml to every
# world, on this machine only. `picket check FILE` checks it and the zone files that it names.
# The daemon reloads it when it is saved.
# Paths start at this file's folder, or at $CREDENTIALS_DIRECTORY/ for systemd's credentials.

# Where games and bots connect with msgpack over TCP. Any address but loopback needs tokens.
listen: 127.0.0.1:7420

# JSON over HTTP, the event stream, metrics and the live map; or `off`.
http: 127.0.0.1:7421

# The folder for the journal of events. The default is $STATE_DIRECTORY, else picket/ under
# $XDG_STATE_HOME or ~/.local/state.
#data: /var/lib/picket

# The oldest events go when the journal passes either bound.
retain: {days: 7, megabytes: 1024}

# Recordings of every position, for `picket explain` and for replays. Off by default.
#record: {days: 7, megabytes: 1024}

# A world that sends nothing for this many seconds is offline: everyone exits and its alarms clear.
offline_after: 30

# The least severe messages to log: error, warn, info or debug.
log: info

# Which zone file each world uses. The first pattern that matches wins; other names are refused.
worlds:
  #- match: "everon-*"
  #  zones: everon.yaml
  #  # A picture under the live map, with the ground points of its lower left and upper right.
  #  background: {image: everon.png, bounds: [[0, 0], [12800, 12800]]}
  - {match: "*", zones: zones.yaml}

# Once there is a token, every client needs one. `picket token` makes a secret.
#tokens:
#  # send: positions. watch: events and state. edit: zones and relations. `worlds` bounds them.
#  - {name: eu1, secret_file: eu1.token, can: [send, watch, edit], worlds: ["everon-1"]}
#  # manage: issue tokens and set webhooks for its worlds. `limits` is its share of those below.
#  - {name: eu2, secret_file: eu2.token, can: [send, watch, manage], worlds: ["everon-2"],
#     limits: {entities: 5000, connections: 500, edit_megabytes: 64}}
#  # With `owners`, a token can only watch, and learns nothing of other owners' zones.
#  - {name: blue-bot, secret_file: blue-bot.token, can: [watch], owners: [blue]}
#  # admin: everything, reload and /metrics included.
#  - {name: operator, secret_file: $CREDENTIALS_DIRECTORY/picket_operator.token, can: [admin]}

# TLS on both ports, from PEM files. Without it, tokens cross the network in the clear.
#tls: {cert: cert.pem, key: key.pem}

# Events posted to other services. Each takes the filters worlds, zones, owners, entities, relations
# and types; types default to alarm, breach, escalate, clear and offline.
#webhooks:
#  - {name: blue-channel, url_file: discord.url, format: discord, owners: [blue]}
#  # `secret` or `secret_file` signs each body.
#  - {name: panel, url: "http://127.0.0.1:9000/hook", format: json, secret_file: panel.secret}

# Where the webhooks that games set at run time may post. The default is Discord's addresses alone.
#webhook_urls: ["https://discord.com/api/webhooks/", "https://hooks.example.org/picket/"]

# NATS JetStream, for a fleet of daemons. `node` is this daemon's own name in it.
#nats: {url: "nats://127.0.0.1:4222", node: eu1, credentials: picket.creds}

# Bounds on memory and work, shown at their defaults.
#limits:
#  entities: 1000000        # in all worlds
#  presences: 4000000       # pairs of an entity and a zone that it is in or near
#  step_events: 1000000     # events from one batch
#  worlds: 4000             # online at once
#  connections: 4000
#  buffered_megabytes: 512  # over all connections
#  request_seconds: 30      # to finish sending a request
#  edit_megabytes: 2560     # of run-time edits, in all worlds
#  world_tokens: 10000      # made at run time, in each world
#  world_webhooks: 10000
