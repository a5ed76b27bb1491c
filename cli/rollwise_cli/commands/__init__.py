"""One module for each command. Its `command` is found by the name of the file."""
