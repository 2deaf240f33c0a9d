"""What the product does to a text: a folder for each task, with its steps, its score and its data."""
