"""Every setting, and the store that holds their values."""
