picket_module(formats picket_base yajl)
