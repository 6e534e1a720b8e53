"""Cloud warehouses, whose catalogs are read through their HTTP APIs."""
