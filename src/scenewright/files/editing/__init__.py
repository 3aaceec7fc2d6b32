"""Changing a project in memory, and saving the result safely."""
