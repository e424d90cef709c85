"""This package holds a visitor's state, what is derived from it, the actions, the store and the lectures.

It needs no Streamlit.
"""
