read_globals = {"fx_version", "game", "description", "version", "server_only", "dependency", "server_script"}
