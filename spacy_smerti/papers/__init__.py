"""The published systems, kept for comparison."""
