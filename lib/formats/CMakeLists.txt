picket_module(formats picket_base yajl z csv m)
file(GLOB readers CONFIGURE_DEPENDS recording/*.c)
target_sources(picket_formats PRIVATE ${readers})
picket_add_folders()
