"""Taking a file through a pipeline: in batches, resumably, in one process or many. Not a public interface.

`runner.py` is the way in. What is particular to a command is its `Task`, such as the one in `replace.py`.
"""
