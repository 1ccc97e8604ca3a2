"""A game's private messages as e-mail, through the moderator's own mailbox."""
