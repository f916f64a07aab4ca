"""A stand-in for Open Food Facts and Open Beauty Facts on loopback, for the real SDK to talk to."""

import re
from urllib.parse import parse_qs, urlsplit

from tests.support.loopback import Loopback

BISCUITS = "2000000000015"
CREAM = "2000000000022"
MISSING = "2000000000039"
# The SDK's one session would carry a connection over to a later stand-in on the same port.
_CLOSE = {"connection": "close"}


def barcode(number):
    """A valid EAN-13 from the range that shops keep for their own use."""
    body = f"21{number:010}"
    return f"{body}{-sum(int(digit) * (3 if place % 2 else 1) for place, digit in enumerate(body)) % 10}"


class OpenFacts(Loopback):
    def __init__(self):
        self.requests = []
        """Each as (flavor, code, User-Agent)."""
        self.fault = None
        """An HTTP status, `html`, `disconnect` or `hang`."""
        self._products = {}
        self.add(
            BISCUITS,
            product_name="Biscuits",
            brands="Oakmill, Oakmill Group",
            ingredients_text="wheat flour, sugar, _butter_, salt",
        )
        self.add(CREAM, flavor="obf", product_name="Hand cream", ingredients_text="Aqua, Glycerin, Linalool")

    def add(self, code, *, flavor="off", **fields):
        self._products[flavor, code] = {"lang": "en", "last_modified_t": 1_780_000_000, **fields}

    def serve(self, method, target, headers, body):
        url = urlsplit(target)
        flavor, code = re.fullmatch(r"/(off|obf)/api/v2/product/(\d+)", url.path).groups()
        self.requests.append((flavor, code, headers["User-Agent"]))
        if self.fault == "hang":
            self.stopping.wait()
        if self.fault in ("hang", "disconnect"):
            return None
        if self.fault:
            return 200 if self.fault == "html" else self.fault, _CLOSE, b"<html>Try later</html>"
        if (product := self._products.get((flavor, code))) is None:
            return 404, _CLOSE, {"code": code, "status": 0, "status_verbose": "product not found"}
        fields = parse_qs(url.query)["fields"][0].split(",")
        asked_for = {field: value for field, value in product.items() if field in fields}
        return 200, _CLOSE, {"code": code, "status": 1, "product": asked_for}
