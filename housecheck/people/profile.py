"""What one person wants a label checked for. This is health data: it is kept out of logs and channels."""

import re
from enum import StrEnum
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from housecheck.errors import InputError
from housecheck.knowledge.record import Market
from housecheck.people.sentences import names_in
from housecheck.text import accept, fold, shorten

MAX_TERMS = 100
MAX_TERM_LENGTH = 200
MAX_TYPED = 25_000

# A comma between digits belongs to a chemical name, as in 1,2-hexanediol, unless an E number ends there.
_SEPARATOR = re.compile(r"[;|\n\r\t，、]|(?<!\d),|,(?!\d)|(?<=\d{3}),")


class Diet(StrEnum):
    VEGAN = "vegan"
    VEGETARIAN = "vegetarian"


class Skin(StrEnum):
    NORMAL = "normal"
    DRY = "dry"
    OILY = "oily"
    COMBINATION = "combination"
    SENSITIVE = "sensitive"


class Expertise(StrEnum):
    BEGINNER = "beginner"
    EXPERT = "expert"


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", hide_input_in_errors=True)

    allergies: tuple[str, ...] = Field(
        default=(), description="Allergens, ingredients or families to avoid, in any everyday spelling."
    )
    diet: Diet | None = None
    skin: Skin | None = None
    market: Market | None = Field(default=None, description="Whose law applies. Without one, both do.")
    expertise: Expertise = Expertise.BEGINNER

    @classmethod
    def typed(cls, **answers: object) -> Self:
        """A profile from what a person typed. Blank answers are skipped; a bad one raises `InputError`."""
        try:
            return cls.model_validate({field: value for field, value in answers.items() if value})
        except ValidationError as error:
            problem = error.errors()[0]
            value = shorten(str(problem["input"]), 40)
            raise InputError(f"Cannot use “{value}” for {problem['loc'][0]}. {problem['msg']}.") from None

    @field_validator("diet", "skin", "market", "expertise", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.strip().lower() if isinstance(value, str) else value

    @model_validator(mode="before")
    @classmethod
    def _one_term_each(cls, answers: Any) -> Any:
        """People run terms together in one entry, and list a diet or their skin among them."""
        typed = answers.get("allergies") if isinstance(answers, dict) else None
        entries = [typed] if isinstance(typed, str) else typed
        if not isinstance(entries, list | tuple) or not all(isinstance(entry, str) for entry in entries):
            return answers
        terms = _terms("\n".join(entries))
        diets = [diet for diet in Diet if terms.pop(diet, None)]
        diet = Diet.VEGAN if Diet.VEGAN in diets else answers.get("diet") or next(iter(diets), None)
        skins = [skin for skin in Skin if terms.pop(f"{skin} skin", None)]
        skin = answers.get("skin") or next(reversed(skins), None)
        return answers | {"allergies": tuple(terms.values()), "diet": diet, "skin": skin}


def _terms(text: str) -> dict[str, str]:
    """Each once, as typed, by its folded form."""
    terms: dict[str, str] = {}
    for part in _SEPARATOR.split(accept(text, what="profile", limit=MAX_TYPED)):
        for term in names_in(" ".join(accept(part, what="allergy", limit=MAX_TERM_LENGTH).split())):
            terms.setdefault(fold(term), term)
        if len(terms) > MAX_TERMS:
            raise InputError(f"The profile lists more than {MAX_TERMS} things to avoid, which is the limit.")
    return terms
