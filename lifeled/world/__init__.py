"""What the matrix looks at: a fixed board, or the open plane through a camera."""
