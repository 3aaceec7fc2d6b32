"""This machine: its Unity processes, their projects and logs, and our locks."""
