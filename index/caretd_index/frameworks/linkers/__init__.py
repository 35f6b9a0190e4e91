"""The linkers that frameworks share. Each reads the rows of whichever frameworks a project uses."""
