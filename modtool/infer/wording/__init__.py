"""How moderators announce things. Each pattern and function reads one sentence; NAME stands for a person in it."""
