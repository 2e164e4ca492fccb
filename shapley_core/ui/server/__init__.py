"""Starting the server, and keeping it private and tidy."""
