"""What the hooks add, how often, and how fast."""
