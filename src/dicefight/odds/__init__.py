"""Players that are not people, and what their play says about the odds."""
