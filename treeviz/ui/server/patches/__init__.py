"""All that leans on what Streamlit does not promise. Each says why, and a test says when it no longer holds.

Nothing else in treeviz may import Streamlit's internals, or name the elements of its page.
"""
