"""This package turns records into sentences, tables and formulas. All escaping of users' text is in escape.py."""
