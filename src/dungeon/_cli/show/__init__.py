"""Answers as text or JSON (text), drawn in the terminal (terminal) or in a file (plot)."""
