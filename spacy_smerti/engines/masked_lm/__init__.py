"""The masked-LM method: choose the original entity, mask what depended on it, steer the fill."""
