"""The three rewriters that are trained from scratch."""
