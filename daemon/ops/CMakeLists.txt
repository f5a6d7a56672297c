picket_service(drawing)
