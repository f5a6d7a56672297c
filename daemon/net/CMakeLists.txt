picket_service(tcp)
