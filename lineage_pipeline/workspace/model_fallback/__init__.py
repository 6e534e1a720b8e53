"""The model fallback: it asks the operator's model about text that no parser claims."""
