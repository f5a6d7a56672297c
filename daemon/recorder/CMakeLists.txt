picket_module(recorder
  SOURCES entry_playback.c playback_seek.c record_steps.c record_ticks.c recorder.c
    recorder_read.c segment_files.c segment_store.c world_recording.c write_queue.c
  LIBRARIES picket_util picket_proto picket_recording picket_engine picket_config picket_codec
    picket_base PkgConfig::uv)
