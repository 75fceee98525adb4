"""SQL and migrations. Nothing here knows a rule."""
