"""The Streamlit side: state, caches, the tree component and the panels that pages are made of."""
