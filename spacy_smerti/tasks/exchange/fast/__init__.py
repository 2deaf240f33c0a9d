"""The preset `fast`: word vectors choose and mask, and one pass of the masked LM fills."""
