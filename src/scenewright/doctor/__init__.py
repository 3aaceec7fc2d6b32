"""Finding out why an Editor cannot be reached, and testing our assumptions against one that can."""
