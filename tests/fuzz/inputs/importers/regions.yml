regions:
  a: {type: cuboid, min: {x: -3.0, y: 60, z: 7}, max: {x: 2, y: 64, z: 7}, owners: {players: [p], unique-ids: [u]}}
  b: {type: poly2d, min-y: 0, max-y: 9, parent: a, points: [{x: 0, z: 0}, {x: 9, z: 1}, {x: 4, z: 4}, {x: 2, z: 9}]}
  __global__: {type: global}
