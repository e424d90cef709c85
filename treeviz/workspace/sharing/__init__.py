"""This package puts a view, a lecture, a quiz or a vote behind a code, and serves its teacher and its students."""
