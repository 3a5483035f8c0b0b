"""Common designs, from a file to a Bambi model to a paragraph for a paper."""
