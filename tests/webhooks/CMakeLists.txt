picket_suite(webhooks
  SOURCES test_backoff.c test_cursors.c test_message.c test_outbox.c test_url.c
  LIBRARIES picket_webhooks)
