"""Unity's text format: a YAML look-alike that is read lazily and rewritten without touching other bytes."""
