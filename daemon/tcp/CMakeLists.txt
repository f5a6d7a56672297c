picket_module(tcp
  SOURCES frame_reader.c large_frame.c reply_queue.c stream.c tcp.c tcp_connection.c tcp_handlers.c wrong_protocol.c
  LIBRARIES picket_net picket_ops picket_journal picket_util picket_proto picket_codec picket_base)
