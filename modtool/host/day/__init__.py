"""The host by day."""
