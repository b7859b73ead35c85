"""Home Assistant's core with only its MQTT integration, which home_assistant.py runs.

It prints its version, then takes a service call on each line and answers with every state. The `hass` command
would also load integrations that reach the internet. These are internals, hence the pinned version.
"""

import asyncio
import json
import logging
import sys
from pathlib import Path

from homeassistant import auth, bootstrap, config_entries, const, core, loader
from homeassistant.components import device_automation
from homeassistant.components.network import util
from homeassistant.helpers import device_registry
from homeassistant.setup import async_setup_component


async def start(folder, port):
    Path(folder, "configuration.yaml").touch()
    util.async_get_source_ip = lambda _: "127.0.0.1"  # or it would look for a route to the outside
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [], [])
    for name in ("homeassistant", "http", "mqtt"):
        assert await async_setup_component(hass, name, {})
    await hass.async_start()
    if not hass.config_entries.async_entries("mqtt"):
        flow = await hass.config_entries.flow.async_init("mqtt", context={"source": "user"})
        others = {"set_client_cert": False, "set_ca_cert": "off"}
        answers = {"broker": "127.0.0.1", "port": port, "other_settings": others}
        done = await hass.config_entries.flow.async_configure(flow["flow_id"], answers)
        assert done["type"] == "create_entry", done
    return hass


async def automate(hass):
    """Let the table's fill button set a helper, by the trigger that Home Assistant's own editor offers."""
    (device,) = device_registry.async_entries_for_config_entry(
        device_registry.async_get(hass), hass.config_entries.async_entries("mqtt")[0].entry_id
    )
    offered = await device_automation.async_get_device_automations(
        hass, device_automation.DeviceAutomationType.TRIGGER, [device.id]
    )
    (trigger,) = (each for each in offered[device.id] if each.get("subtype") == "Fill")
    action = {"action": "counter.increment", "entity_id": "counter.presses"}
    config = {"counter": {"presses": {}}, "automation": [{"triggers": [trigger], "actions": [action]}]}
    for name in config:
        assert await async_setup_component(hass, name, config)


async def main(folder, port):
    hass = await start(folder, int(port))
    print(const.__version__, flush=True)
    while line := await asyncio.to_thread(sys.stdin.readline):
        service, data = json.loads(line)
        if service == "automate":
            await automate(hass)
        elif service:
            await hass.services.async_call(*service.split("."), data, blocking=True)
        states = {each.entity_id: (each.state, dict(each.attributes)) for each in hass.states.async_all()}
        print(json.dumps(states, default=str), flush=True)
    await hass.async_stop()


if __name__ == "__main__":
    logging.basicConfig(level=logging.WARNING)
    asyncio.run(main(*sys.argv[1:]))
