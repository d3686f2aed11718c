"""Outcomes in; charts, tables and marked-up sentences out."""
