"""From a game's chat log to the moves that it shows."""
