"""People describe themselves in sentences: "I'm vegan and allergic to nuts". This takes out the names."""

import re

from housecheck.text import fold

_NO_ANSWER = frozenset(
    {"none", "no", "nothing", "n/a", "na", "nil", "null"}
    | {"no allergies", "no known allergies", "i have no allergies"}
)
_AROUND_A_NAME = "\"'“”[].!- "

_SOMEONE = (
    r"(?:(?:i|we|s?he|they)(?:['’]?m|['’](?:re|s|ve))?|(?:my|our) \w+)"
    r"(?: (?:am|are|is|ha(?:ve|s)|got|also|get|follows?|suffers? from))*"
    r"|je suis|j['’]ai|ich (?:bin|habe)|tengo|sono|soy(?= (?:vegan|vegetarian|cel[ií]ac|al[eé]rgic|intoler))"
)
_DEGREE = (
    r"(?:(?:an?|also|very|severe(?:ly)?|serious(?:ly)?|highly|mild(?:ly)?|slight(?:ly)?|strict(?:ly)?|bad) )*"
)
_REACTION = r"allerg(?:y|ies|ic)|intoleran(?:t|ces?)|sensitiv(?:e|ity|ities)|anaphyla(?:xis|ctic)"
_AVOIDING = (
    rf"(?:{_REACTION}|reacts?(?: badly)?|reactions?) (?:to|of)|(?:{_REACTION}|avoid|diet) ?:|allergies"
    r"|(?:can['’]?t|do(?:es)?n['’]?t|(?:can|do|does|must) ?not|never) (?:eat|have|drink|use|tolerate)"
    r"|(?:(?:must|need to|try to) )?avoid(?:s|ing)?|without|free from|no(?= [^\W\d])"
    r"|(?:allergi(?:que|e)|intol[eé]ran(?:te?|ce)) (?:aux?|[aà] la|[aà] l['’]|[aà])"
    r"|(?:allergisch|allergie) (?:gegen|auf)"
    r"|(?:al[eé]rgic[oa]|alergia|intolerante|intolerancia) (?:al|a l[oa]s?|a)"
    r"|(?:allergic[oa]|allergia|intollerante|intolleranza) (?:all['’]|all[aeo]|agli|ai|al|a)"
)
_DIETS = {
    "vegan": r"v[eé]gan[eoa]?|veganer(?:in)?|v[eé]g[eé]talien(?:ne)?|plant[ -]based",
    "vegetarian": r"v[eé]g[eé]tari(?:an[oa]?|en(?:ne)?|sch|er(?:in)?)",
    "meat": r"pesc[ae]tarian",
}
_JOINING = r"(?:and|or|but|with|plus|et|und|y|e)"

_CLAUSE_BREAK = re.compile(
    r"(?<=\w{3})(?<!\b(?:ext|var|vit|ssp))(?<!subsp)[.!] (?=\D)"
    rf"|(?: {_JOINING} | ?[&/] ?)(?=(?:(?:{_SOMEONE}|ha(?:ve|s)|am) )|{_DEGREE}(?:{_AVOIDING})\b)",
    re.IGNORECASE,
)
_OPENING = re.compile(
    rf"(?:{_JOINING} (?!\d))?(?:(?:{_SOMEONE}|ha(?:ve|s)|am) )?{_DEGREE}(?:(?:{_AVOIDING})(?: |(?<=['’:])))?",
    re.IGNORECASE,
)
_ENDING = re.compile(
    rf"(?:[ -](?:{_REACTION}|free(?: diet)?|please|too|as well))+(?:$| {_JOINING} |[/&])", re.IGNORECASE
)
_DIET = re.compile(
    rf"(?:^| {_JOINING} |/){_DEGREE}(?:{'|'.join(f'(?P<{name}>{words})' for name, words in _DIETS.items())})"
    rf"(?: diet)?(?:$| {_JOINING} |/)",
    re.IGNORECASE,
)
_SKIN = re.compile(
    rf"(?:^| {_JOINING} )((?:normal|dry|oily|combination|sensitive) skin)(?:$| {_JOINING} )", re.IGNORECASE
)
# What follows one of these may be something that the person can eat, so nothing there is guessed at.
_EXCEPTION = re.compile(
    r"\b(?:(?<!do )(?<!does )(?<!must )(?<!can )not|no longer|except|used to"
    r"|can (?:eat|have)|fine|ok(?:ay)?)\b",
    re.IGNORECASE,
)


def names_in(entry: str) -> list[str]:
    """Things to avoid, diets ("vegan") and skin types ("dry skin"). Other words are kept as typed."""
    entry = entry.strip(_AROUND_A_NAME)
    if not entry or fold(entry) in _NO_ANSWER:
        return []
    parts = _CLAUSE_BREAK.split(entry)
    if len(parts) == 1 and not _EXCEPTION.search(entry):
        parts = _taken_apart(entry)
    return parts if parts == [entry] else [name for part in parts for name in names_in(part)]


def _taken_apart(clause: str) -> list[str]:
    if (opening := _OPENING.match(clause)) and 0 < opening.end() < len(clause):
        return [clause[opening.end() :]]
    if found := _DIET.search(clause) or _SKIN.search(clause):
        name = found.lastgroup or found[1]
        return list(filter(None, (clause[: found.start()], name, clause[found.end() :])))
    if found := _ENDING.search(clause):
        return [clause[: found.start()], clause[found.end() :]]
    return [clause]
