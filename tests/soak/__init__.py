"""A seeded fault soak, judged by the simulated Editors. `python -m tests.soak` runs it in full."""
