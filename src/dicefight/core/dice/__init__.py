"""Dice: seeded faces, notation, and rolls that were made elsewhere."""
