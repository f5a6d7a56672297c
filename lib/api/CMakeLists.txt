picket_module(api picket_engine)
target_compile_definitions(picket_api PRIVATE PICKET_VERSION="${PROJECT_VERSION}")
