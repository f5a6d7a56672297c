picket_module(geom picket_base)
# GCC would pair up a point's two doubles through memory, which stalls every call that takes one.
target_compile_options(picket_geom PRIVATE -fno-tree-slp-vectorize)
