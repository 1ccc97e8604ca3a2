"""What the host makes of PMs, the players' and the moderators'."""
