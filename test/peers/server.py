"""A server on Python's `mcp` package. Arguments: stdio, sse, streamable or stateless; then a port."""

import sys

from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("python-peer")


@server.tool()
async def add(a: int, b: int, ctx: Context) -> dict[str, int]:
    await ctx.report_progress(1, 2)
    return {"sum": a + b}


@server.tool()
def who(ctx: Context) -> str:
    return (ctx.headers or ctx.request_context.meta)["X-Linx-Device-Id"]


@server.tool()
def version(ctx: Context) -> str:
    return ctx.protocol_version


@server.resource("greeting://{name}")
def greeting(name: str) -> str:
    return f"Hello, {name}"


mode = sys.argv[1]
if mode == "stdio":
    server.run()
elif mode == "sse":
    server.run("sse", host="127.0.0.1", port=int(sys.argv[2]), sse_path="/mcp")
else:
    server.run("streamable-http", host="127.0.0.1", port=int(sys.argv[2]), stateless_http=mode == "stateless")
