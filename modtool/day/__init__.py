"""Ballots -> tally, thresholds, hammer, deadline outcome."""
