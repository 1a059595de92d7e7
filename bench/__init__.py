"""Riprap and its peers on the same work. Run it with `make bench`."""
