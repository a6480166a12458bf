from .alignment import edit_alignment as edit_alignment
from .explanation import waterfall as waterfall
from .forest import name_trees as name_trees
from .heatmap import pairs as pairs
from .report import html_report as html_report
