zones:
  - &base {id: a, owner: red, ring: 5, circle: {center: [9, 9], radius: 8}}
  - {<<: *base, id: b, owner: blue}
  - {id: c, rectangle: {center: [5, 7], size: [40, 10], angle: 30}}
  - {id: d, ellipse: {center: [0, 20], radii: [30, 12], angle: 45}}
factions: {red: {enemies: [blue]}, blue: {enemies: [red]}}
