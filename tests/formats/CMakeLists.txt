picket_suite(formats picket_exchange)
