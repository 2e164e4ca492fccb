"""The widgets of the Data screen."""
