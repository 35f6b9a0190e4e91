"""Which declaration a name means: in a function, in a file, and through imports."""
