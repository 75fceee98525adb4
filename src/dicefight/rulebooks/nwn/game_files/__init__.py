"""Sheets from the game's own files: a player's `.bic`, and a creature's `.utc`."""
