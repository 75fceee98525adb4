"""Moves: what is on offer, and reading what a player says."""
