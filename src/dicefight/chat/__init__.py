"""The referee in Discord and IRC: one conversation, and an adapter for each."""
