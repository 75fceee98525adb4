"""The reading layer: any file or pasted text that holds a list of things, as rows of values by key."""
