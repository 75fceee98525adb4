"""The pages, which are plain forms that a little script makes live."""
