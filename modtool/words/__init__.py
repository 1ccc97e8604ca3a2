"""What every reader of players' words shares: of votes, night orders, private ballots, sign-ups and confirmations."""
