"""The commands. Buttons, keys, lifeled ctl and the web page all speak these."""
