"""Answers that need no sampler."""
