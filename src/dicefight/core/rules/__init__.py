"""What a rulebook is made of: its definition, sheets, options and state."""
