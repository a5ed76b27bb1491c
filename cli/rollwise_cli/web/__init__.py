"""`rollwise serve`: a stateless JSON layer over the library, and the page that uses it."""
