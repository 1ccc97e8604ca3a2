"""How moderators announce things. Each function reads one sentence; NAME stands for a person in it."""
