"""Accounts, their credentials and their characters."""
