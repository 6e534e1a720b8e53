"""Answers as text for people: the summary first, repeats folded, and lines that fit the terminal."""
