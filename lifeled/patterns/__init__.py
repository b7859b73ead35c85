"""Pattern formats: text or bytes in, a pattern out, and back. Files and folders are read in library/."""
