"""This package unpacks the formats in which a few bytes can expand to any number of cells.

They are unpacked in a child process with limits on its memory and time, so that no file can crash the server. No module
here imports pandas at the top, which would add a second to each start of that process.
"""
