"""What every part needs: errors, sentences, users' text, and reports of progress."""
