"""The jobs. Each takes the open game and plain values and returns a value; none prints or builds a command line."""
