"""The script that the simulated Editor's process runs."""

if __name__ == "__main__":
    from simulation.control import serve

    serve()
