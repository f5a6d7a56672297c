picket_module(geom picket_base)
