"""The models of `attribute_rewriter`."""
