"""Pairs PyPI's xiaozhi-sdk with the platform at this OTA address, and has it speak. It prints JSON lines."""

import asyncio
import json
import sys

import numpy as np
import xiaozhi_sdk.ota
from xiaozhi_sdk import XiaoZhiWebsocket

MAC, RATE, FRAME = "02:00:00:00:00:19", 16000, 960
# To learn its own address, it would aim a socket at a public resolver.
xiaozhi_sdk.ota.get_ip = lambda: "127.0.0.1"


def tell(**fields):
    print(json.dumps(fields), flush=True)


async def main(ota_url):
    messages = asyncio.Queue()
    client = XiaoZhiWebsocket(messages.put, ota_url=ota_url, audio_sample_rate=RATE)
    client.mode = "auto"
    lamp = {"name": "self.lamp.turn_on", "description": "Turns the lamp on", "inputSchema": {"type": "object"}}
    await client.set_mcp_tool([{**lamp, "tool_func": lambda _: (tell(lamp="on"), False)}])

    # The SDK shows no code, and its first socket is refused. So this asks for the code, waits, and connects again.
    await client.init_connection(MAC)
    client.ota_task.cancel()
    activation = (await client.ota.activate_device())["activation"]
    tell(code=activation["code"])
    while not await client.ota.check_activate(activation["challenge"]):
        await asyncio.sleep(0.1)
    client.wait_device_activated = False
    await client.init_connection(MAC)

    hum = (8000 * np.sin(2 * np.pi * 200 * np.arange(12 * FRAME) / RATE)).astype(np.int16)
    await client.send_silence_audio(0.3)
    for frame in hum.reshape(-1, FRAME):
        await client.send_audio(frame.tobytes())
    await client.send_silence_audio()
    while (message := await messages.get()).get("state") != "stop":
        tell(**message)
    sound = np.concatenate(client.output_audio_queue)
    tell(hz=round(np.abs(np.fft.rfft(sound)).argmax() * RATE / len(sound), -1))
    await client.close()


asyncio.run(main(sys.argv[1]))
