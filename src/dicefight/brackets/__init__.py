"""Entries, brackets and schedules, as pure functions."""
