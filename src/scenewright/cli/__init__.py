"""The command line: commands made from the operations' declarations, and their output."""
