"""The Python face: a project with one method for each operation, and assertions that wait."""
