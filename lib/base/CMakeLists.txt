picket_module(base unistring m)
