"""SMERTI-Transformer and SMERTI-RNN: encoder-decoder infillers that are trained from scratch."""
