up: z
zones:
  - {id: shapeless}
  - {id: bow, hold: 2.50, polygon: [[0, 0, 1], [10, 10, 1], [10, 0, 1], [0, 10, 1]]}
