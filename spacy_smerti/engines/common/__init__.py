"""What the engines of an exchange share: slots, gaps, drafts and variants."""
