from .heatmap import pairs as pairs
from .explanation import waterfall as waterfall
from .report import html_report as html_report
