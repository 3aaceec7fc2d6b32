"""The live backend: a running Editor, reached through its Pipeline package. Version differences end here."""
