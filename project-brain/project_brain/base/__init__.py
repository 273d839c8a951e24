"""What any program needs: files, text, time, errors and secrets."""
