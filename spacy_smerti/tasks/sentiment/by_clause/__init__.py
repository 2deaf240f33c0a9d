"""The default rewriter of sentiment, which rewords each clause that has the old opinion."""
