"""The map as a static site: data for the scripts in `templates/site`."""
