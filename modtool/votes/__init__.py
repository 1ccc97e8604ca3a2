"""Styled text -> vote commands -> ballots with verdicts."""
