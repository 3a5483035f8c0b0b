"""The chapters as plain notebooks, and a reader's folder of them."""
