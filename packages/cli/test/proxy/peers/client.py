"""Uses a server as client.ts does, and prints what the user gets as JSON.

Usage: client.py <sdk|fastmcp> (--url <url> | -- <command> [arguments...])
"""

import asyncio
import json
import sys
from contextlib import asynccontextmanager

from mcp import ClientSession, McpError, StdioServerParameters, types

URI = "file:///a"
library, kind, address, *arguments = sys.argv[1:]
seen = {"forms": [], "progress": [], "notifications": []}


def plain(model):
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def fill_in(params):
    seen["forms"].append(params.requestedSchema)
    fields = params.requestedSchema["properties"]
    return {"word": params.message} if "word" in fields else {"value": ["red"]} if "value" in fields else {}


async def on_message(message):
    if isinstance(message, types.ServerNotification) and message.root.method != "notifications/progress":
        seen["notifications"].append({"params": {}, **plain(message)})


async def on_progress(progress, total, message):
    seen["progress"].append(progress)


@asynccontextmanager
async def sdk_session():
    from mcp.client.stdio import stdio_client
    from mcp.client.streamable_http import streamable_http_client

    async def elicit(_, params):
        return types.ElicitResult(action="accept", content=fill_in(params))

    async def sample(*_):
        content = types.TextContent(type="text", text="sampled")
        return types.CreateMessageResult(role="assistant", model="m", content=content)

    async def roots(_):
        return types.ListRootsResult(roots=[types.Root(uri=URI)])

    program = StdioServerParameters(command=address, args=arguments)
    async with streamable_http_client(address) if kind == "--url" else stdio_client(program) as (read, write, *_):
        callbacks = {"elicitation_callback": elicit, "sampling_callback": sample, "list_roots_callback": roots}
        async with ClientSession(read, write, message_handler=on_message, **callbacks) as session:
            yield session, await session.initialize()


@asynccontextmanager
async def fastmcp_session():
    from fastmcp import Client
    from fastmcp.client.transports import StdioTransport

    async def elicit(_message, _type, params, _context):
        return fill_in(params)

    async def ignore(_):
        pass

    async with Client(
        address if kind == "--url" else StdioTransport(address, arguments, keep_alive=False),
        elicitation_handler=elicit,
        sampling_handler=lambda *_: "sampled",
        roots=[URI],
        message_handler=on_message,
        log_handler=ignore,
    ) as client:
        yield client.session, client.initialize_result


async def outcome(request):
    try:
        return plain(await request)
    except McpError as error:
        return {"error": plain(error.error)}


async def until(count):
    while len(seen["notifications"]) < count:
        await asyncio.sleep(0.01)


async def main():
    async with sdk_session() if library == "sdk" else fastmcp_session() as (session, opening):
        seen["server"] = [plain(opening.serverInfo), opening.instructions, plain(opening.capabilities)]
        seen["tools"] = plain(await session.list_tools())["tools"]
        seen["prompt"] = await outcome(session.get_prompt("greet"))
        seen["resource"] = await outcome(session.read_resource(URI))
        seen["interview"] = await outcome(session.call_tool("interview", {"topic": "fish"}))
        for name in ["sloppy_form", "fail", "unknown"]:
            seen[name] = await outcome(session.call_tool(name, {}))
        await session.set_logging_level("error")
        await session.call_tool("work", {}, progress_callback=on_progress)
        await until(1)
        await session.subscribe_resource(URI)
        await session.call_tool("touch", {})
        await until(3)
    seen["notifications"].sort(key=lambda each: each["method"])
    print(json.dumps(seen))


asyncio.run(asyncio.wait_for(main(), 100))
