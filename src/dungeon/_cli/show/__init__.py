"""Answers as text or pictures.

text          lines of text, or JSON
terminal      the drawing of --show; scene says what it shows
plot          the file of --plot
"""
