"""The Drache duel, written again for each peer in the way that its own users would."""
