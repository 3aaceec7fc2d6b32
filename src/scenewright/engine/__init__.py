"""The one path that every call takes, and the only place that makes a backend."""
