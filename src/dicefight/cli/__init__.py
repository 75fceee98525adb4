"""The `dicefight` command. Each command imports what it needs when it runs, to keep start-up short."""
