"""The rewriters that are trained from scratch: those of Logeswaran et al., Shen et al. and Hu et al."""
