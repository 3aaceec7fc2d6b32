"""What users ask for, one operation to a file."""
