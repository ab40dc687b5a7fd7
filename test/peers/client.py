"""A client on Python's `mcp` package. It calls tools of the agent at a URL, and prints what it learns as a JSON line.

Arguments: the URL; a token, or "oauth" to print a sign-in page and wait for a browser; the mode; then the tools.
"""

import asyncio
import json
import sys

from mcp import Client
from mcp.client.oauth import BrowserAuth
from mcp.client.streamable_http import create_mcp_http_client, streamable_http_client


async def show(page: str) -> None:
    print(json.dumps({"page": page}), flush=True)


async def main(url: str, token: str, mode: str, *tools: str) -> None:
    if token == "oauth":
        http = create_mcp_http_client(auth=BrowserAuth("Python peer", open_url=show))
    else:
        http = create_mcp_http_client(headers={"Authorization": f"Bearer {token}"})
    async with http, Client(streamable_http_client(url, http_client=http), mode=mode) as client:
        turn = await client.call_tool("linx_chat", {"text": "stop"})
        learned = {
            "version": client.protocol_version,
            "listed": [tool.name for tool in (await client.list_tools()).tools if tool.name in tools],
            "said": [(await client.call_tool(tool)).content[0].text for tool in tools],
            "funcs": turn.structured_content["funcs"],
        }
        print(json.dumps(learned))


asyncio.run(main(*sys.argv[1:]))
