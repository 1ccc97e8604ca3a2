"""What players send in private, however it came."""
