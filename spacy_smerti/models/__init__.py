"""Thinc architectures and the PyTorch code behind them. Nothing else imports torch."""
