"""Pages of the night."""
