"""AdMul in PyTorch, and the wordpiece inputs that it reads."""
