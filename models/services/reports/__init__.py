"""Reports, comparisons, hotspots and heatmaps."""
