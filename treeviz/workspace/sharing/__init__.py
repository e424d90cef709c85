"""This package makes what a share holds, the polls that a classroom votes on, and the copy that a visitor gets."""
