"""What git's own files say of a work tree."""
