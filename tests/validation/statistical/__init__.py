"""Checks whose outcome depends on the clock, on a schedule, or on noise in real runs."""
