"""These patches protect a user's work or language where Streamlit's public interface cannot.

No other Python code may import Streamlit's internals. Each patch says why it exists, and has a test that fails without
it, in the two files called `test_patches.py` or in `test_quick_gestures.py`. Speed is no reason for a patch.
"""
