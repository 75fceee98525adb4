"""Playing a stored fight: moves by players, clocks, standing orders and the computer."""
