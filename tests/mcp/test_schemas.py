from enum import StrEnum
from typing import Literal

import pytest
from jsonschema import Draft202012Validator
from pydantic import BaseModel, Field

from mcp_server.schemas import simplified


class Colour(StrEnum):
    RED = "red"


class Part(BaseModel):
    colour: Colour


class Whole(BaseModel):
    colour: Colour | None = None
    size: int | None = Field(default=None, ge=1)
    only: Literal["one"] | None = None
    either: int | str | None = None
    part: Part | None = None
    parts: list[Part] | None = None


VALUES = [None, "red", "one", 0, 1, {}, {"colour": "red"}, {"colour": None}, [], [{"colour": "blue"}]]


@pytest.mark.parametrize("field", Whole.model_fields)
def test_a_simplified_schema_accepts_exactly_the_same(field):
    schema = Whole.model_json_schema()
    after, before = Draft202012Validator(simplified(schema)), Draft202012Validator(Whole.model_json_schema())
    assert [after.is_valid({field: value}) for value in VALUES] == [
        before.is_valid({field: value}) for value in VALUES
    ]
    assert schema == before.schema
    assert after.schema["properties"]["colour"]["enum"] == ["red", None]
