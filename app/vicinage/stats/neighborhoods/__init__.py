"""The neighborhood model of McCartan, Brown and Imai (2024)."""
