"""The checks before a call is sent, and finding the object that it names."""
