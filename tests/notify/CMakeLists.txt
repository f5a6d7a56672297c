picket_suite(notify picket_daemon)
