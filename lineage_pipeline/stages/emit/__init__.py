"""The asset `openlineage_events`: the events, the edge lists and the database."""
