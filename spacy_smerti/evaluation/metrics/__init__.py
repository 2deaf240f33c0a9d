"""The measures of each task."""
