"""Tells the literals that are data from those that are part of a name or of the logic, and withholds the former.

    INSERT INTO users (login, tier) VALUES ('ada', 3)    ->  INSERT INTO users (login, tier) VALUES ('***', ***)
    SELECT 'web' AS channel, id FROM t WHERE ssn = '1'   ->  SELECT 'web' AS channel, id FROM t WHERE ssn = '***'

It works on tokens, so it also holds for statements that do not parse. What is left has the same lineage.
"""
