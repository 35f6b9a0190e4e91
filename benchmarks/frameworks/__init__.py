"""What caretd says of an application, against what its framework says."""
