picket_suite(base picket_base)
