"""Rewriting sentiment, or another attribute that a classifier has learnt."""
