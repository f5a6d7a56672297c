picket_suite(settings picket_daemon)
