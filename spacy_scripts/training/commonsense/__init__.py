"""The examples and the losses of the commonsense parts of the script model."""
