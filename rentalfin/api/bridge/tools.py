"""MCP tools made from the API's own schema."""

from typing import Any, NamedTuple

from mcp_types import Tool, ToolAnnotations

from rentalfin.api.bridge.backends import Json

# What the bridge answers in place of the API's 422, so that an agent can tell a refusal from a fault.
_REJECTED = {
    "type": "object",
    "properties": {"status": {"const": "rejected"}, "reason": {"type": "string"}},
    "required": ["status", "reason"],
}


class Bridged(NamedTuple):
    tool: Tool
    method: str
    path: str


def tools_from(schema: Json, *, read_only: bool) -> dict[str, Bridged]:
    definitions = schema["components"]["schemas"]
    return {
        operation["x-tool"]: Bridged(_tool(operation, definitions, reads=method == "get"), method.upper(), path)
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
        if method == "get" or not read_only
    }


def _tool(operation: Json, definitions: Json, *, reads: bool) -> Tool:
    responses = {str(status): response for status, response in operation["responses"].items()}
    output = _written_out(responses["200"]["content"]["application/json"]["schema"], definitions)
    if reads:
        parameters = operation.get("parameters", [])
        arguments = {
            "type": "object",
            "properties": {parameter["name"]: parameter["schema"] for parameter in parameters},
            "required": [parameter["name"] for parameter in parameters if parameter["required"]],
            "additionalProperties": False,
        }
    else:
        arguments = operation["requestBody"]["content"]["application/json"]["schema"]
        output = {"type": "object", "anyOf": [output, _REJECTED]}
    return Tool(
        name=operation["x-tool"],
        description=f"{operation['summary']} {operation.get('description', '')}".strip(),
        input_schema=_written_out(arguments, definitions),
        output_schema=output,
        annotations=ToolAnnotations(read_only_hint=reads, destructive_hint=False, open_world_hint=False),
    )


def _written_out(schema: Any, definitions: Json) -> Any:
    """With no $ref, which not every client follows, and no titles, which only cost an agent tokens."""
    if isinstance(schema, list):
        return [_written_out(member, definitions) for member in schema]
    if not isinstance(schema, dict):
        return schema
    merged = definitions[schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema
    kept = (
        (key, value)
        for key, value in merged.items()
        if key != "$ref" and not (key == "title" and isinstance(value, str))
    )
    return {key: _written_out(value, definitions) for key, value in kept}
