picket_suite(formats picket_formats)
