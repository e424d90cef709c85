"""What a visitor has and does, without Streamlit: the state, what is derived from it, the actions and the lectures."""
