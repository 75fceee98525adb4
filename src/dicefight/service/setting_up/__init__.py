"""From a request for a fight to its first roll: challenges and seats."""
