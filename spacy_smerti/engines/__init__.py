"""The ways to propose candidates. `presets` says which of them each preset uses."""
