"""What the default script model adds to the script network."""
