# Its modules are compiled, and offer nothing to Python.
