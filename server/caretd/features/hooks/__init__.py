"""What an agent is told at each event of its host, without having asked."""
