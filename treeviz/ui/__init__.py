"""The Streamlit side of the app: its pages, the frame around them, their widgets and the server."""
