"""Finished numbers, places and words for the pictures that answer a pointer. The browser only picks among them."""
