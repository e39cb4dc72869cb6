"""Columns that pass between libraries by Arrow's C interface, with no copy and no PyArrow.

`interface.pxd` declares the structures, `importing` reads a column of texts from them, and
`exporting` fills them with a column of ids. The specification is at
https://arrow.apache.org/docs/format/CDataInterface.html.
"""
