"""The server of server.mjs, on a Python library. Usage: server.py <sdk|fastmcp> [http]

With "http" it listens on 127.0.0.1, and prints its port.
"""

import asyncio
import socket
import sys
from typing import Optional

import uvicorn
from mcp import types
from pydantic import BaseModel

URI = "file:///a"
IS_SDK = sys.argv[1] == "sdk"

if IS_SDK:
    from mcp.server.fastmcp import Context, FastMCP

    app = FastMCP("talkative", instructions="Be brief.", log_level="CRITICAL")
else:
    from fastmcp import Context, FastMCP

    app = FastMCP("talkative", instructions="Be brief.")


class Word(BaseModel):
    word: str


class Nickname(BaseModel):
    nickname: Optional[str] = None


@app.tool()
async def interview(topic: str, ctx: Context) -> str:
    answer = await ctx.elicit(topic, Word)
    question = types.SamplingMessage(role="user", content=types.TextContent(type="text", text="Say it"))
    sample = await ctx.session.create_message([question], max_tokens=5, related_request_id=ctx.request_id)
    roots = await ctx.session.list_roots()
    return f"{answer.data.word} {sample.content.text} {roots.roots[0].uri}"


@app.tool()
async def sloppy_form(ctx: Context) -> str:
    """Both libraries write a form that the specification's schema forbids."""
    answer = await ctx.elicit("Choose", Nickname if IS_SDK else [["red", "blue"]])
    return f"{answer.action} {answer.data}"


@app.tool()
async def work(ctx: Context) -> str:
    await ctx.report_progress(1)
    await ctx.error("loud")
    return "work"


hanging = set()


@app.tool()
async def hang(ctx: Context) -> str:
    hanging.add(ctx.request_id)
    try:
        await ctx.report_progress(1)
        await asyncio.Event().wait()
    finally:
        hanging.clear()


@app.tool()
def count() -> str:
    return f"{len(hanging)}"


@app.tool()
async def touch(ctx: Context) -> str:
    await ctx.session.send_tool_list_changed()
    await ctx.session.send_resource_updated(URI)
    return "touch"


@app.tool()
def fail() -> str:
    raise ValueError("It failed")


@app.prompt()
def greet() -> str:
    return "Hello"


@app.resource(URI)
def note() -> str:
    return "a"


@app._mcp_server.subscribe_resource()
async def subscribe(uri):
    pass


@app._mcp_server.set_logging_level()
async def set_level(level):
    pass


if len(sys.argv) > 2:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    served = app.streamable_http_app() if IS_SDK else app.http_app()
    uvicorn.Server(uvicorn.Config(served, log_level="critical")).run([listener])
elif IS_SDK:
    app.run()
else:
    app.run(show_banner=False, log_level="CRITICAL")
