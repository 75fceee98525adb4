"""A referee for roleplay dice fights."""
