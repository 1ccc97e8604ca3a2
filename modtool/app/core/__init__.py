"""The open game, and what every job needs of it: its posts, its kept PMs, its outbox and its checks."""
