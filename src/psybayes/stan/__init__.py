"""Finding and compiling Stan programs."""
