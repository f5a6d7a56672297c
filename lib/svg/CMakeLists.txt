picket_module(svg
  SOURCES canvas.c document.c grid_and_legend.c labels.c palette.c placed_zone.c collect_tracks.c
  LIBRARIES picket_polygon_ops picket_engine picket_config picket_geom picket_base)
