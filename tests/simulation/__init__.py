"""Whole games with people and faults that a seed drives, held against the five promises. See docs/architecture.md."""
