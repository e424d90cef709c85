"""Compressed formats, of which a few bytes can stand for any number of cells.

They are unpacked in a child process with bounds on its memory and time, so that no file can end the server.
Nothing here imports pandas, which would add a second to each start of that process.
"""
