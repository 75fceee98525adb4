"""A stored fight: its record, loading and saving it, and all that is read from it."""
