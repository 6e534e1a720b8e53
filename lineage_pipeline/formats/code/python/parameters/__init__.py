"""The ways in which code takes its parameters: its command line, its environment, widgets and Spark's settings.

A value comes from the caller. Without one, it is the code's own default, and failing that the one in a usage example.
"""
