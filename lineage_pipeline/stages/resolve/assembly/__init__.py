"""Joins the linked units into one graph, and adds what only several of them show together."""
