picket_module(config picket_base picket_geom yaml)
