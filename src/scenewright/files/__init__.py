"""The file backend: reads and edits a Unity project's own files, with no Editor."""
