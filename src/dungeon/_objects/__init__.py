"""The core's dealings with Python objects. Each module's .pxd is its interface.

A module cimports only those before it: numbers, buffers, rows, planes, opener, results,
calls, batches, parts, twins. They are imported here so that freezers find them.
"""

from . import batches, calls, opener, parts, planes, results, rows, twins
