"""Playtests: batches that run in Play mode, with steps for input and expectations."""
