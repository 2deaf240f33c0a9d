"""The spaCy components. Every pipeline imports these modules, so they import no model code."""
