"""Articles, agreement, casing and word lists: all that another language would replace."""
