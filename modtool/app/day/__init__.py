"""Jobs of the day."""
