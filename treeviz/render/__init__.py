"""Records as pictures, charts, sentences and code. All escaping of users' text happens here."""
