"""Views of the game, and the templates that turn them into text for a forum."""
