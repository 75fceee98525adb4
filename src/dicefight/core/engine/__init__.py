"""The driver, which runs a rulebook's turns one move at a time. Start with replay.py."""
