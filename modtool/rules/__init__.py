"""Ballots -> tally, thresholds, hammer, deadline outcome and wins."""
