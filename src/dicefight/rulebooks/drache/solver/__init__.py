"""Exact odds for Drache, from the referee's own scoring functions."""
