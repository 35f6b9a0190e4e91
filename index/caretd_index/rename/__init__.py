"""The edits that give a symbol another name, and the places that a person must judge."""
