timezone: Europe/Berlin
schedules:
  raid: [{days: [fri, sat], from: "18:00", to: "02:00"}, {from: "4:00:30", to: "24:00"}]
distinct_factions: [Wolves, wolves]
defaults: {repeat: 5, warn: 20, priority: -1, ignore_kinds: [sleeper], armed: raid}
zones:
  - {id: a, owner: wolves, deny: [x], armed: false, circle: {center: [0, 0], radius: 60}}
  - {id: b, owner: Wolves, follow: {entity: cvn, rotate: true}, rectangle: {center: [0, 0], size: [8, 3]}}
  - {id: c, capture: {seconds: 6, min: 2, by: [US], kinds: [man], lasting: true}, circle: {center: [9, 9], radius: 2}}
