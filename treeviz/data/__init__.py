"""This package turns cells into a `Dataset`: it reads each column's type, chooses its role, and encodes it."""
