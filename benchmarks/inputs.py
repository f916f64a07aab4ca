"""Made-up labels, pictures and registries of any size."""

import csv
import io
import json
import random

from housecheck.maintenance.items import Details

CREAM = (
    "Aqua, Glycerin, Cetearyl Alcohol, Dimethicone, Niacinamide, Butylene Glycol, Glyceryl Stearate, "
    "Caprylic/Capric Triglyceride, Panthenol, Sodium Hyaluronate, Tocopherol, Allantoin, Xanthan Gum, "
    "Carbomer, Citric Acid, Disodium EDTA, Phenoxyethanol, Parfum, Limonene, Linalool, Squalane, Stearic "
    "Acid, Sodium Hydroxide, Ethylhexylglycerin, Methylparaben, Propanediol, Cetyl Alcohol, Petrolatum, "
    "Lanolin, Urea, Lactic Acid, Salicylic Acid, Sodium Benzoate, Potassium Sorbate, Benzyl Alcohol, "
    "Geraniol, Citronellol, Coumarin, Polysorbate 20, Isopropyl Myristate, Zinc Oxide, Kaolin, Mica, "
    "Silica, Caffeine, Retinol, Ascorbic Acid, Bisabolol, Betaine, Sorbitol, Sodium Chloride, "
    "Cocamidopropyl Betaine, Sodium Laureth Sulfate, Decyl Glucoside, Propylparaben, Caprylyl Glycol, "
    "Pentylene Glycol, Sodium Citrate, Behenyl Alcohol, Arginine"
)
KNOWN = CREAM.split(", ")
PHOTOGRAPHED = "Ingredients: wheat flour, sugar, palm oil, skimmed milk powder, salt, raising agent."
FAULTS = (
    "radiator stays cold when the heating is on",
    "air conditioner rattles and blows warm air",
    "tap drips even when it is shut tight",
    "toilet keeps running after a flush",
    "ceiling light flickers in the afternoon",
    "socket is loose in the wall",
    "dishwasher leaves water in the bottom",
    "fridge door seal has split",
    "window will not close properly",
    "damp patch is spreading on the wall",
)


def reports(number: int, *, scored: bool = True, seed: int = 1) -> list[Details]:
    """Distinct reports over all five trades. 17 in 30 of the scored need a decision, as for the peer."""
    rng = random.Random(seed)
    return [
        Details(
            title=f"Room {n}: the {rng.choice(FAULTS)}",
            description=f"First noticed {rng.randint(2, 60)} days ago by the people who work there.",
            **({"urgency": round(rng.random(), 2), "impact": 0.8 if n % 30 < 17 else 0.3} if scored else {}),
        )
        for n in range(number)
    ]


def label(size: int, strangers: tuple[str, ...] = ()) -> str:
    """A cream with a perfume, and a name that no table has for each of `strangers`."""
    names = ["Parfum", *(name for name in KNOWN if name != "Parfum")][: size - len(strangers)]
    return ", ".join([*names, *(f"{name} Leaf Ferment" for name in strangers)])


def labels(number: int) -> str:
    """As JSON Lines, each of 25 ingredients and no two alike."""
    rng = random.Random(1)
    texts = (", ".join([*rng.sample(KNOWN, 24), "Milk"]) for _ in range(number))
    return "".join(json.dumps({"text": text}) + "\n" for text in texts)


def photo(width: int) -> bytes:
    from tests.support.pictures import as_file, draw_label  # NumPy must not load before `tune_process`.

    picture = draw_label(PHOTOGRAPHED)
    page = picture.crop((0, 0, picture.width, picture.width * 3 // 4))
    return as_file(page.resize((width, width * 3 // 4)), "JPEG")


def sheet(number: int) -> str:
    text = io.StringIO()
    rows = [(each.title, each.description, each.urgency, each.impact) for each in reports(number)]
    csv.writer(text).writerows([("title", "description", "urgency", "impact"), *rows])
    return text.getvalue()
