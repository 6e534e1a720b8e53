"""Programs: Python, Java, Scala, notebooks and shell scripts. They are evaluated, never run."""
