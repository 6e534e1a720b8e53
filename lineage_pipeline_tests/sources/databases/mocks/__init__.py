"""SQL Server and Oracle as their drivers meet them: on a socket, with copies of the catalog views behind it."""
