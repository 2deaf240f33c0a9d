"""The content-preserving GRU of Logeswaran, Lee and Bengio (2018), which is trained from scratch."""
