"""Speed, side by side with peers. Run it with `make bench`."""
