"""Pages before the game."""
