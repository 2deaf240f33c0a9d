"""Taking a file through a pipeline: in batches, resumably, in one process or many. Not a public interface.

`runner.py` is the way in. A `Task` turns rows into orders, and the `Driver` runs those through a pipeline.
"""
