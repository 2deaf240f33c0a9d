"""What every layer shares: edits, requests, candidates, results, and how results are stored on a `Doc`."""
