"""Pages for the account, the outbox and the host."""
