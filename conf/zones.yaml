# A sample zone file: a valley 3 km across, with blue in the south-west and red in the north-east.
# `picket check FILE` finds mistakes in it, and a running daemon reloads it when it is saved.
# Lengths are in the game's own unit, here metres, and times in seconds.

# The game's vertical axis: y (the ground is x,z) or z (the ground is x,y).
up: y

# The fastest that anything moves, in units a second; a faster step is a teleport. Slower ones are
# tested along their path, which catches a jet that crosses a zone between two reports. Left out,
# each step is judged by the speed of the one before. 0 turns path tests off.
max_speed: 350

# An entity that is not reported for this long is dropped. 0 is never.
timeout: 60

# Hours of the week, by the wall clock of `timezone`, for a zone's `armed`. A span whose `to` is not
# after its `from` ends on the next day.
#timezone: Europe/Berlin
#schedules:
#  raid: [{days: [fri, sat], from: "18:00", to: "02:00"}]

# Each line is that faction's own view, so two enemies name each other. Only enemies raise alarms.
# Names are the ones that the game sends, and match exactly.
factions:
  blue: {enemies: [red], neutrals: [civilian]}
  red: {enemies: [blue], neutrals: [civilian]}
  # `friends` is a third list, and `others: enemy` covers everyone who is in none.
  # "*" is the fallback for every owner, and for zones without one.
  "*": {others: neutral}

# For zones that do not set their own. Any of: owner ring height margin dwell hold repeat warn
# priority kinds ignore_kinds armed capture.
defaults:
  ring: 120   # the width of the band around a zone: entering it is an alarm, going on a breach
  margin: 3   # how far past a boundary one must go to have left, so that a sentry does not flicker
  hold: 10    # how long an alarm outlasts the last intruder
  repeat: 60  # while an alarm is open, newcomers give `escalate` at most this often

zones:
  - id: airfield            # required and unique; events name the zone by it
    name: South airfield    # a label for people
    owner: blue             # whose view decides who is an enemy here
    # Ground points, in either direction. [x, y, z] pasted from the game works too.
    polygon: [[0, 0], [620, 0], [620, 220], [380, 220], [380, 400], [0, 400]]
    holes:                  # parts that are not the zone: here, a civil terminal
      - [[50, 270], [170, 270], [170, 360], [50, 360]]
    ring: 150
    meta: {channel: south}  # text pairs, copied into alarm, breach and clear events

  - id: radar
    name: Radar hill
    owner: blue
    circle: {center: [350, 1500], radius: 130}
    ring: 200

  - id: bridge
    name: River bridge
    owner: blue
    # `size` is the full extent along the two axes before turning; `angle` is degrees clockwise.
    rectangle: {center: [1250, 900], size: [280, 70], angle: -35}
    height: {min: -20, max: 150}  # inclusive, and either is optional: high aircraft pass freely

  - id: village
    name: Market village    # with no owner it has no enemies yet, but reports who comes and goes
    polygon: [[1250, 1500], [1480, 1380], [1720, 1480], [1700, 1720], [1500, 1640], [1320, 1760]]
    ring: 0                 # no band
    # A faction in `by` takes it by holding it alone for `seconds`, and so becomes its owner.
    capture: {seconds: 8, by: [blue, red]}

  - id: harbour
    name: Lake harbour
    owner: red
    ellipse: {center: [2450, 600], radii: [330, 160], angle: 30}
    allow: [ferry]          # ids of entities that are friendly here, whatever their faction
    deny: [smuggler]        # and ids that are enemies

  - id: depot
    name: Fuel depot
    owner: red
    circle: {center: [1350, 2550], radius: 150}
    #armed: raid            # it would alarm only during that schedule, but report presence always
    dwell: 2                # an enemy counts only after this long, so passers-by do not

  - id: fort
    name: North fort
    owner: red
    polygon: [[2300, 2200], [2550, 2290], [2800, 2200], [2710, 2450], [2800, 2700], [2550, 2610],
              [2300, 2700], [2390, 2450]]
    hold: 20
    ignore_kinds: [animal]  # these never count

  - id: fort-airspace
    name: Airspace over the fort
    owner: red
    circle: {center: [2550, 2450], radius: 520}
    ring: 0
    height: {min: 80}
    kinds: [heli, plane]    # only these kinds of entity raise the alarm; [] is every kind
    warn: 10                # `inbound` tells of an enemy who will be here within this many seconds
    enabled: true           # false keeps a zone in the file but out of play

  - id: market
    name: Harbour market
    circle: {center: [2560, 540], radius: 60}
    ring: 0
    priority: 1             # whoever is inside does not count at zones of lower priority,
    armed: false            # and this one raises no alarm itself: a safe zone

  - id: convoy
    name: Supply convoy
    owner: blue
    # It moves with the entity that has this id, and turns with its heading. The shape is given
    # about that entity, which is at [0, 0] and faces along the second axis.
    follow: {entity: lead-truck, rotate: true}
    rectangle: {center: [0, -40], size: [60, 180]}
    ring: 80
