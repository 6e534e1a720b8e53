"""Settings, from files and from the environment, and the one decoder for all that people save as text."""
