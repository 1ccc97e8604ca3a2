"""The host before the first phase."""
