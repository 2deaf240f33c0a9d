"""The evaluation of attribute rewriting."""
