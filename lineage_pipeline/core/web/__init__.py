"""HTTP to the services that the operator names."""
