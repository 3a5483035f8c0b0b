"""Making random draws, judging them, and estimating from them."""
