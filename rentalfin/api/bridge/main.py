"""The `mcp` command. It starts without Django, so that `--url` needs no database and no folder."""

import argparse
import asyncio
import os
import sys
from typing import Any

from ledger.errors import RentalfinError
from rentalfin.api.bridge.backends import Local, Remote

HELP = "Serve the API's operations as MCP tools, on stdio or over HTTP."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--url", help="Call this rentalfin server instead of a local database.")
    add("--token", default=os.environ.get("RENTALFIN_TOKEN"), help="Act as this token. Default: RENTALFIN_TOKEN.")
    add("--read-only", action="store_true", help="Offer no tool that writes.")
    add("--http", action="store_true", help="Serve streamable HTTP on 127.0.0.1, where each caller brings a token.")
    add("--port", type=int, default=8001, help="For --http.")
    add("--workspace", help="Act in this workspace instead of the default one.")


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="rentalfin mcp", description=HELP)
    add_arguments(parser)
    parser.add_argument("--traceback", action="store_true", help=argparse.SUPPRESS)
    serve(vars(parser.parse_args(argv)))


def serve(options: dict[str, Any]) -> None:
    from rentalfin.api.bridge.server import Bridge

    if options["url"] and not options["token"] and not options["http"]:
        raise RentalfinError("--url needs a token, in RENTALFIN_TOKEN or --token.")
    backend = Remote(options["url"]) if options["url"] else Local(options["workspace"])
    bridge = Bridge(backend, token="" if options["http"] else options["token"], read_only=options["read_only"])
    if options["http"]:
        _serve_http(bridge, options["port"])
    else:
        asyncio.run(_serve_stdio(bridge))


async def _serve_stdio(bridge: Any) -> None:
    from mcp.server.stdio import stdio_server

    async with stdio_server() as (reading, writing):
        await bridge.server.run(reading, writing, bridge.server.create_initialization_options())


def _serve_http(bridge: Any, port: int) -> None:
    import uvicorn
    from starlette.datastructures import Headers
    from starlette.responses import JSONResponse

    from rentalfin.api.bridge.server import bearer

    mcp = bridge.server.streamable_http_app()

    async def app(scope: Any, receive: Any, send: Any) -> None:
        """A stranger gets no session and no list of tools."""
        if scope["type"] == "http":
            token = bearer(Headers(scope=scope).get("authorization", ""))
            status, answer = await bridge.ask_api("GET", "/whoami", {}, token)
            if status != 200:
                await JSONResponse(answer, status, {"WWW-Authenticate": "Bearer"})(scope, receive, send)
                return
        await mcp(scope, receive, send)

    sys.stderr.write(f"MCP at http://127.0.0.1:{port}/mcp\n")
    uvicorn.run(app, host="127.0.0.1", port=port, log_level="warning")
