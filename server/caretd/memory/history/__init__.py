"""What is made of a session's turns: topics, entities and a summary."""
