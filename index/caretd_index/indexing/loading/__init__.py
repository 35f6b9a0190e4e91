"""How saved files, buffers and libraries get into the index."""
