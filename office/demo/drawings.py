"""The practice casino's pictures. They are drawn, so none shows a real person or place."""

import io

from PIL import Image, ImageDraw

from casino.records.attachments.files import Inspected, inspect


def camera_still() -> Inspected:
    """13 to 21 from above, with a straight up and two splits on 17."""
    picture = Image.new("RGB", (480, 360), "#17583f")
    pen = ImageDraw.Draw(picture)
    for n in range(9):
        left, top = 30 + n // 3 * 140, 230 - n % 3 * 100
        pen.rectangle((left, top, left + 140, top + 100), outline="#e9e4d0", width=2)
        pen.text((left + 10, top + 6), str(13 + n), fill="#e9e4d0", font_size=24)
    for centre in (170, 240, 310):
        pen.ellipse((centre - 20, 165, centre + 20, 205), fill="#c62828", outline="white", width=3)
    return _uploaded("camera-4.png", picture)


def portrait() -> Inspected:
    """A man with a moustache and round glasses."""
    picture, hair, skin = Image.new("RGB", (360, 450), "#cfd8dc"), "#4e342e", "#e0b48c"
    pen = ImageDraw.Draw(picture)
    pen.ellipse((20, 340, 340, 600), fill="#37474f")
    pen.ellipse((140, 280, 220, 375), fill=skin)
    pen.ellipse((80, 55, 280, 255), fill=hair)
    pen.ellipse((90, 95, 270, 325), fill=skin)
    for centre in (143, 217):
        pen.ellipse((centre - 28, 162, centre + 28, 218), outline="#212121", width=5)
        pen.ellipse((centre - 6, 184, centre + 6, 196), fill="#212121")
    pen.line((170, 188, 190, 188), fill="#212121", width=5)
    pen.chord((135, 240, 225, 290), 180, 360, fill=hair)
    pen.line((162, 281, 198, 281), fill="#8d5a44", width=4)
    return _uploaded("portrait.png", picture)


def _uploaded(name: str, picture: Image.Image) -> Inspected:
    saved = io.BytesIO()
    picture.save(saved, "PNG")
    return inspect(name, saved.getvalue())
