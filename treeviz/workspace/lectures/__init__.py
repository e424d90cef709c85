"""Making a lecture from views, going through it, and saving it as a file."""
