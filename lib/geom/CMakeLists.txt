picket_module(geom
  SOURCES curved_edge_bounds.c direction.c box_tree.c outline_distance.c kernel_edges.c hilbert.c index.c kernel.c kernel_avx2.c kernel_avx512.c
    kernel_neon.c kernel_scalar.c outline_prepare.c polygon_edit.c polygon_crossings.c polygon_distance.c
    edge_predicates.c polygon_measure.c polygon_valid.c rectangle_and_ellipse.c ring_measure.c
  LIBRARIES picket_base)
# GCC would pair up a point's two doubles through memory, which stalls every call that takes one.
target_compile_options(picket_geom PRIVATE -fno-tree-slp-vectorize)
