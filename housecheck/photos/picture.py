"""A photo made fit to read: upright, small, and with nothing but its pixels."""

import warnings
from io import BytesIO
from typing import cast

from PIL import Image, ImageOps

from housecheck.errors import InputError
from housecheck.photos.limits import MAX_BYTES, MAX_PIXELS, TOO_LARGE

LONGEST_SIDE = 2000

_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "GIF", "BMP", "TIFF")
# Thin bars need more pixels than letters do.
_LONGEST_SIDE_FOR_BARCODES = 4200
_TOO_MANY_PIXELS = f"The photo has more than {MAX_PIXELS // 10**6} million pixels, which is the limit."


def open_picture(content: bytes) -> Image.Image:
    """Reads only the header, so a refusal is quick."""
    if len(content) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture = Image.open(BytesIO(content), formats=_FORMATS)
    except Image.DecompressionBombError:
        raise InputError(_TOO_MANY_PIXELS) from None
    except OSError, ValueError:
        raise InputError(
            "That file is not a picture that Housecheck can open. Send a JPEG, PNG or WebP; "
            "convert a HEIC photo or a PDF first."
        ) from None
    if picture.width * picture.height > MAX_PIXELS:
        raise InputError(_TOO_MANY_PIXELS)
    return picture


def prepare(content: bytes) -> tuple[bytes, list[str]]:
    """A JPEG without metadata, and the product barcodes in it."""
    picture = open_picture(content)
    try:
        picture.thumbnail((_LONGEST_SIDE_FOR_BARCODES,) * 2, reducing_gap=1)
        picture = _opaque(ImageOps.exif_transpose(picture))
    except OSError, ValueError, SyntaxError:
        raise InputError("The picture is damaged or incomplete. Send it again.") from None
    barcodes = _barcodes(picture)
    picture.thumbnail((LONGEST_SIDE,) * 2, Image.Resampling.LANCZOS)
    jpeg = BytesIO()
    picture.save(jpeg, "JPEG", quality=92)
    return jpeg.getvalue(), barcodes


def _opaque(picture: Image.Image) -> Image.Image:
    """A new image, so that no place, time, comment or profile comes along."""
    if picture.mode.startswith("I"):
        picture = picture.convert("I").point(lambda value: value / 256)
    layer = picture.convert("RGBA")
    page = Image.new("RGB", picture.size, "white")
    page.paste(layer, mask=layer)
    return page


def _barcodes(picture: Image.Image) -> list[str]:
    import zxingcpp

    found = zxingcpp.read_barcodes(picture.convert("L"), zxingcpp.barcode_formats_from_str("EANUPC"))
    # A UPC-E comes expanded, but is often filed under the digits that are printed.
    printed = (cast(dict[str, str], each.extra or {}).get("UPCE", each.text) for each in found)
    return list(dict.fromkeys(printed))
