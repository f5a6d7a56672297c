up: y
max_speed: 350
timeout: 60
factions:
  blue: {enemies: [red], friends: [green]}
  red: {others: enemy, neutrals: [civil]}
  "*": {enemies: [rogue]}
defaults: {ring: 15, margin: 2, hold: 30, kinds: [car]}
zones:
  - id: a
    name: "Field \u00e9"
    owner: blue
    polygon: [[0, 0], [40, 0], [40, 30], [20, 12], [0, 30]]
    holes: [[[4, 2], [8, 2], [8, 6]], [[30, 2], [38, 2], [38, 9]]]
    height: {min: -10, max: 400}
    dwell: 1.5
    allow: ["007"]
    enabled: true
    meta: {channel: NO}
