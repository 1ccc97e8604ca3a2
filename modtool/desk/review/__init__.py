"""Pages that look back over a game, and end it."""
