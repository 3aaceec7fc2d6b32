"""A seeded fault soak, judged by the simulated Editors' own journals. `python -m tests.soak` runs it in full."""
