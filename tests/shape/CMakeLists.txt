picket_suite(shape picket_shape picket_formats Threads::Threads)
