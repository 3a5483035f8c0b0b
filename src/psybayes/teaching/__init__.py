"""How a chapter looks in a notebook: plot style, progress and sliders."""
