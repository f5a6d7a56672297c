picket_add_folders()
