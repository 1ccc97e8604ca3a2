"""The game file: reading it, replaying its events into a state, and appending to it."""
