"""What the bots remember: who holds which seat, which channel follows which fight, and open challenges."""
