"""The page as static files, which answer in the browser with this same library."""
