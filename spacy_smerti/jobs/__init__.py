"""Taking a file through a pipeline: in batches, resumably, in one process or many. Not a public interface.

`runner.py` is the way in. What is particular to a command is its `Task`, in `replace.py` or `rewrite.py`.
"""
