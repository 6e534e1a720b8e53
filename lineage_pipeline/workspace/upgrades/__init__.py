"""What carries a workspace from one release to the next.

Facts are a cache, which only the code that stored them may use. The published graph is the user's data. So a file that
cannot be read again gets a stand-in for its facts (`stand_ins`), and keeps its published rows (`kept_rows`).
"""
