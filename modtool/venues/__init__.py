"""Where games are played. Nothing above this package knows a protocol."""
