"""The JSON commands that arrive from the network, by HTTP or MQTT, on their way to the daemon."""
