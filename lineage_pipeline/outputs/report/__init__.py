"""The report for people: its data, its Markdown and its page."""
