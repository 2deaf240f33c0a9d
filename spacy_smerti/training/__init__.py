"""Corpus preparation and readers, training masks, and the augmenter."""
