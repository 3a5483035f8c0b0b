"""The book's data sets, and a student's own file."""
