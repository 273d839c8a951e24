"""The command line: words to a call, and a reply to the terminal."""
