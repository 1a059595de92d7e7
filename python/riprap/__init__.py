"""Riprap: a virtual laboratory for bodies in contact."""
