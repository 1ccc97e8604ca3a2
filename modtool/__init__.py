"""An assistant for moderators of forum Mafia and Werewolf."""

__version__ = "0.1.0"
