"""Guards and scores for whole candidates."""
