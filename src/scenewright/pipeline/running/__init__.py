"""Sending lists of calls to the Editor: fused, atomic or as a dry run."""
