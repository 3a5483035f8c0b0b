"""Holding what a run shows: numbers, the rule, records and what has moved."""
