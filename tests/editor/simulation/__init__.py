"""The simulated Editor's own process. Standard library only, so that it starts quickly."""
