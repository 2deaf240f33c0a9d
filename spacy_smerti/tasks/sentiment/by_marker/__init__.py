"""The rewriter of `fast` and of trained attributes, which masks and fills the words that mark a label."""
