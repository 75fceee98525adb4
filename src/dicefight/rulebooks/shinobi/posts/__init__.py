"""Reading jutsu and sheets as a server's players post them."""
