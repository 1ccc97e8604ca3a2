"""The host by night."""
