from .heatmap import pairs as pairs
