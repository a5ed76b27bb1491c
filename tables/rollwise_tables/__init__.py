"""The table store: named arrays in one checked file. It knows nothing of dice."""

from rollwise_tables.atomic import replacing
from rollwise_tables.format import DamagedTableError, Streamed, write_table
from rollwise_tables.locks import locked
from rollwise_tables.reader import CheckedArray, Table, TableReader

__all__ = [
    "CheckedArray",
    "DamagedTableError",
    "Streamed",
    "Table",
    "TableReader",
    "locked",
    "replacing",
    "write_table",
]
