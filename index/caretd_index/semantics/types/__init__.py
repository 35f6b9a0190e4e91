"""What a type is, what it inherits, and which values fit it."""
