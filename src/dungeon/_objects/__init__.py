"""The core's dealings with Python objects. Each module's .pxd is its interface.

A module cimports only those before it: numbers, buffers, rows, planes, opener, results,
calls, batches, parts, moves, playing, twins. They are imported here so that freezers, such
as PyInstaller, find them.
"""

from . import batches, calls, moves, opener, parts, planes, playing, results, rows, twins
