"""Random fills, and the auditions that choose lively ones."""
