"""mpstat, whose report is sar's with the columns in another order."""

from perfadvisory.importers.runs import Tool
from perfadvisory.importers.tools import sar

_MARKS = tuple(rf"{unit} +%use?r +%nice +%sys(?:tem)? +%iowait +%irq" for unit in ("CPU", "NODE"))
TOOL = Tool("mpstat", _MARKS, sar.read, monitors=True, tallies=(sar.BANNER,))
