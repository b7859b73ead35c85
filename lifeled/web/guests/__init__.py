"""Guests: pupils who watch the table, vote, and each have a board of their own on this server."""
