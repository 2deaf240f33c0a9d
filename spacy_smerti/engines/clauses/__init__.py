"""Rewriting sentiment clause by clause, with a causal language model."""
