"""The default rewriter of sentiment: the editor, with an adapter for reviews."""
