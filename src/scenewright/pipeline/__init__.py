"""The live backend: a running Editor, reached through Pipeline. Version differences end here."""
