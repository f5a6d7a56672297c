# Packing an event uses the engine's names for its fields.
target_link_libraries(picket_proto PUBLIC picket_engine)
