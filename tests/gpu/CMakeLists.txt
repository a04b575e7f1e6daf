# Tests that draw.
