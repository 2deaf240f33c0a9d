"""The baselines NWN-STEM, GWN-STEM and W2V-STEM."""
