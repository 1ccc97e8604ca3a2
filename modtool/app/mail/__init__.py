"""Jobs that log in, send the outbox and read the inbox."""
