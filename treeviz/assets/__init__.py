"""This folder holds the scripts and styles of the app's components, and of the page that a tree is sent as."""

from pathlib import Path

FOLDER = Path(__file__).parent
