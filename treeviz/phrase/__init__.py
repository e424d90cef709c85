"""Records as sentences, tables and formulas. All escaping of users' text is in escape.py."""
