# The program and the showcase.
