"""The front ends: the command line and the web page. Nothing here is a public library."""
