"""Says the same as pydantic's JSON Schema, without the forms that validators are slow at.

A client checks each result against its tool's schema, which took twice as long as a scan.
"""

from typing import Any

_Schema = dict[str, Any]
_NULL = {"type": "null"}


def simplified(schema: _Schema) -> _Schema:
    """Enumerations are written where they are used, and an optional value has a list of types."""
    definitions = schema.get("$defs", {})
    enums = {f"#/$defs/{name}": each for name, each in definitions.items() if "enum" in each}

    def simplify(node: Any) -> Any:
        if isinstance(node, list):
            return [simplify(each) for each in node]
        if not isinstance(node, dict):
            return node
        node = {key: simplify(value) for key, value in node.items()}
        if node.get("$ref") in enums:
            node = enums[node.pop("$ref")] | node
        match node.get("anyOf"):
            case [{"type": str(kind)} as value, null] if null == _NULL and "const" not in value:
                del node["anyOf"]
                node = value | node | {"type": [kind, "null"]}
                if "enum" in node:
                    node["enum"] = [*node["enum"], None]
        return node

    objects = {name: each for name, each in definitions.items() if "enum" not in each}
    rest = {key: value for key, value in schema.items() if key != "$defs"}
    result: _Schema = simplify(rest | ({"$defs": objects} if objects else {}))
    return result
