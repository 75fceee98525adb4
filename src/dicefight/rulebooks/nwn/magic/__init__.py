"""N13 to N17: spells, from the catalogue to their effects."""
