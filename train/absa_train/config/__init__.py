"""Settings, grids of settings, and presets."""
