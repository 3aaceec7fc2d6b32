"""What every backend, operation and face shares."""
