"""Results become pictures, for the app and for notebooks alike."""
