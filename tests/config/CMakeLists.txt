picket_suite(config picket_config)
