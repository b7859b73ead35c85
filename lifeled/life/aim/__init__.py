"""Where a spaceship can be launched, and which launch leaves the board liveliest."""
