"""`caretd hook`: the process that an assistant starts at each of its events. It imports nothing heavy."""
