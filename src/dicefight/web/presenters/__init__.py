"""Turning fights, sheets and brackets into what templates draw."""
