"""Templates whose expressions are no programming language's. Each module reads one dialect's names."""
