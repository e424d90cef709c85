"""This package makes a lecture from views, presents it, prints it and saves it as a file."""
