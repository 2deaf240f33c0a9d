"""SMERTI's own infillers: a Transformer and an RNN, trained from scratch."""
