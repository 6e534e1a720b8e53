"""What formats may use of the SQL compiler."""
