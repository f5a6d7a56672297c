pkg_check_modules(curl REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.87)
picket_module(settings
  SOURCES config_loader.c lint.c live_config.c loaded_config.c schema.c settings.c tokens.c
    token_variables.c webhooks.c webhooks_url.c worlds.c last_good_zones.c
  LIBRARIES picket_util picket_config picket_geom picket_codec picket_base PkgConfig::GLIB
    PkgConfig::curl)
