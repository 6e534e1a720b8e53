"""COBOL, JCL and Pick BASIC."""
