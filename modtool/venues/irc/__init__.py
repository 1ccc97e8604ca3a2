"""An IRC channel: its address, the connection to it, who is in it, and what a line may hold."""
