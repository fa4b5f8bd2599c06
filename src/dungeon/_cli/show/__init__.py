"""Answers as text or pictures.

text          lines of text, or JSON
scene         what a picture shows; terminal and plot draw it
"""
