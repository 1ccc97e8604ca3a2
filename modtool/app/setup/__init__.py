"""Jobs before the game: sign-ups, rules, wording and the deal."""
