"""Comparing, finding and writing the words and names that people type."""
