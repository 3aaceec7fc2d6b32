"""Making, unpacking, applying and replacing prefabs.

These move whole documents between files and work out the new ids by Unity's own arithmetic, so
what is inside a model comes along although it cannot be seen. An object keeps the id that it has
in the expanded file, which keeps valid whatever other files say about it.
"""
