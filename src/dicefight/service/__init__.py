"""Use cases: who may do what, one transaction a move, and live updates."""
