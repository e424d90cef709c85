"""This package builds scenes, which are the data of the interactive pictures.

A scene holds every number, position and word that a gesture can bring up, so the browser only looks them up.
"""
