"""From a board to a picture in linear light: colors and fades, and ways to draw a picture on a screen."""
