picket_module(engine picket_config picket_geom picket_base)
target_compile_options(picket_engine PRIVATE -fno-tree-slp-vectorize) # as in geom
