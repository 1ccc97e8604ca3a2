"""Roles and setups as data, and the deal."""
