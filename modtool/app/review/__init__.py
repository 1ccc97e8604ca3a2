"""Jobs that look at the whole game: where it stands, its history and its end."""
