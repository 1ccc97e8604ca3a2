"""Jobs that record what has happened."""
