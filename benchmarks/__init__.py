"""Speed and memory, against simulated Editors. `python -m benchmarks` runs everything."""
