"""What is true of the language, whatever the task."""
