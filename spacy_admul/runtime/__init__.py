"""Stored weights, and the engines that run them."""
