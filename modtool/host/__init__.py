"""The host: it keeps a game running with nobody watching. `decide` chooses, and `loop` carries it out."""
