"""What a change touches: its symbols, their users, and the tests to run."""
