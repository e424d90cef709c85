"""This package holds a visitor's state, what is derived from it, the actions and the lectures.

It needs no Streamlit.
"""
