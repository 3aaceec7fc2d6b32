"""Holding a real Editor against everything that Scenewright assumes of it."""
