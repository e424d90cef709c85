"""Formats of which a few bytes can stand for any number of cells, or take any amount of memory.

They are unpacked in a child process with bounds on its memory and time, so that no file can end the server.
Nothing here imports pandas at its top, which would add a second to each start of that process.
"""
