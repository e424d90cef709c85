"""The frame surrounds every page with the menu, the toolbar, the sidebar and the controls of a lecture."""
