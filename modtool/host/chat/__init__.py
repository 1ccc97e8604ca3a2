"""Hosting one game after another in a chat channel."""
