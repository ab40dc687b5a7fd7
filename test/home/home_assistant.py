"""A real Home Assistant on loopback, with its demo devices and its MCP server. It prints a token once it serves.

python home_assistant.py FOLDER PORT

It is put together from its parts, as the usual start loads far more, and listens on every interface. Of the front end
it has the sign-in page, for the user "ann" with the password "correct horse".
"""

import asyncio
import sys
from datetime import timedelta

import hass_frontend
from homeassistant import auth, bootstrap, config_entries, core, loader
from homeassistant.components import demo
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.components.http import StaticPathConfig
from homeassistant.helpers import area_registry, device_registry, entity_registry
from homeassistant.setup import async_setup_component

DOMAINS = ["light", "switch", "cover", "climate", "fan", "lock", "vacuum"]
AREAS = {
    ("Kitchen", "厨房"): ["light.kitchen_lights"],
    ("Bedroom", "卧室"): ["light.bed_light", "climate.heatpump"],
    ("Living Room", "客厅"): ["light.ceiling_lights", "fan.living_room_fan"],
}
SCENES = [{"name": "Movie Night", "entities": {"light.ceiling_lights": {"state": "on", "brightness": 26}}}]


async def main(folder, port):
    hass = core.HomeAssistant(folder)
    hass.config.skip_pip = True
    loader.async_setup(hass)
    hass.config_entries = config_entries.ConfigEntries(hass, {})
    await bootstrap.async_load_base_functionality(hass)
    hass.auth = await auth.auth_manager_from_config(hass, [{"type": "homeassistant"}], [])
    # The other demo platforms need libraries for cameras and speech.
    demo.COMPONENTS_WITH_CONFIG_ENTRY_DEMO_PLATFORM[:] = DOMAINS
    demo.COMPONENTS_WITH_DEMO_PLATFORM[:] = []
    config = {"http": {"server_host": ["127.0.0.1"], "server_port": port}, "demo": {}, "scene": SCENES}
    for name in ["homeassistant", "http", "auth", "api", "scene", "demo"]:
        assert await async_setup_component(hass, name, config), name
    hass.config.internal_url = f"http://127.0.0.1:{port}"
    pages = {"/auth/authorize": "authorize.html", "/frontend_latest": "frontend_latest", "/static": "static"}
    await hass.http.async_register_static_paths(
        [StaticPathConfig(url, str(hass_frontend.where() / name)) for url, name in pages.items()]
    )
    flow = await hass.config_entries.flow.async_init("mcp_server", context={"source": "user"})
    if flow["type"] == "form":
        await hass.config_entries.flow.async_configure(flow["flow_id"], {})
    await hass.async_start()
    await hass.async_block_till_done()

    for (name, alias), entities in AREAS.items():
        area = area_registry.async_get(hass).async_create(name, aliases={alias})
        for entity_id in entities:
            device_id = entity_registry.async_get(hass).async_get(entity_id).device_id
            if device_id:
                device_registry.async_get(hass).async_update_device(device_id, area_id=area.id)
            else:
                entity_registry.async_get(hass).async_update_entity(entity_id, area_id=area.id)
    for entity_id in hass.states.async_entity_ids([*DOMAINS, "scene"]):
        async_expose_entity(hass, "conversation", entity_id, True)
    user = await hass.auth.async_create_user("test", group_ids=["system-admin"])
    [provider] = hass.auth.auth_providers
    await provider.async_initialize()
    await provider.async_add_auth("ann", "correct horse")
    await hass.auth.async_link_user(user, await provider.async_get_or_create_credentials({"username": "ann"}))
    refresh = await hass.auth.async_create_refresh_token(
        user, client_name="test", token_type="long_lived_access_token", access_token_expiration=timedelta(days=1)
    )
    print(hass.auth.async_create_access_token(refresh), flush=True)
    await asyncio.Event().wait()


asyncio.run(main(sys.argv[1], int(sys.argv[2])))
