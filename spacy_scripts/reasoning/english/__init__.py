"""Between events and English sentences."""
