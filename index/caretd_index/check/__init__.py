"""What a change breaks for certain."""
