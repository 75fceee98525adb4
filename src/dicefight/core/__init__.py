"""What every rulebook stands on: moves and their grammar, dice, events and the driver."""
