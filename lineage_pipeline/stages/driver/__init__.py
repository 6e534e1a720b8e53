"""Runs the stages in order, for a folder, an earlier commit, one statement or an export."""
