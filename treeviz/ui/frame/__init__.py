"""What surrounds every page: the menu, the toolbar, the sidebar and the controls of a lecture."""
