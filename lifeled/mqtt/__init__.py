"""The bridge between a table and an MQTT broker, with discovery for Home Assistant."""
