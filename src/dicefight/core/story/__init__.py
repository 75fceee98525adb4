"""What happened, as events, and how events and fighters are shown."""
