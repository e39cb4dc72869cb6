"""Spec to tables, and tables to ids and back."""
