"""Pages that record what has happened, or take it back."""
