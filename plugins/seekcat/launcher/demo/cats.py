"""Made-up cats. The same number always gives the same cat."""

import random

from seekcat.domain.animals import Animal

FIRST_ID = 70_000_000
_NAMES = (
    "Brigid Mochi Diana Pickle Juniper Otis Clementine Waffles Nimbus Pepper Fern Biscuit Olive Tango Maple "
    "Cosmo Willow Gnocchi Hazel Domino Saffron Bramble Pixel Marlowe Tofu Ember Quince Basil Luna Crumpet"
)
_BREEDS = ("Domestic Shorthair/Mix", "Domestic Longhair/Mix", "Siamese/Mix", "Domestic Medium Hair/Mix")
_AGES = ("3 months", "7 months", "1 year 2 months", "2 years", "4 years 6 months", "9 years")
_HABITS = (
    "sleeps in the laundry basket and greets visitors at the door. Has lived with a calm dog.",
    "is shy for a day or two, and then follows you from room to room.",
    "chases anything on a string, and would do best with another young cat.",
    "likes a quiet home, a sunny windowsill and being brushed.",
)
_COATS = {"Orange": "#e59a4c", "Grey": "#8d939c", "Black": "#3b3a40", "Cream": "#ead9b8", "Brown": "#8a6544"}
_EYES = ("#9cc65a", "#f2c14e", "#7fc4e8")
_WALLS = ("#cfe3dd", "#f6dfd0", "#dcd9ef", "#f3ebc4", "#d3e2f2", "#e9d3dc")


def cat(number: int) -> Animal:
    pick = random.Random(number).choice
    names = _NAMES.split()
    name = names[number % len(names)]
    animal_id = str(FIRST_ID + number)
    return Animal(
        "petpoint",
        animal_id,
        name,
        species="Cat",
        sex=pick(("Female", "Male")),
        breed=pick(_BREEDS),
        age=pick(_AGES),
        color=list(_COATS)[number % len(_COATS)],
        photo_url=f"/photos/{animal_id}.svg",
        description=f"{name} {pick(_HABITS)}",
    )


def portrait(number: int) -> str:
    """Draw a cat in SVG. One half of the face is drawn, and mirrored."""
    coat = _COATS[str(cat(number).color)]
    wall = _WALLS[number % len(_WALLS)]
    eye = _EYES[number % len(_EYES)]
    tilt = number % 7 * 4 - 12
    half = (
        f'<path d="M120 130 128 42 190 88Z" fill="{coat}"/><path d="M135 105 138 63 168 86Z" fill="#efb3b0"/>'
        f'<ellipse cx="166" cy="146" rx="15" ry="16" fill="{eye}"/><ellipse cx="166" cy="146" rx="5" ry="12"/>'
        '<path d="M200 181q-4 16-20 10M158 180l-62-8M158 188l-60 10" fill="none" stroke="#fff" '
        'stroke-width="2.5" stroke-linecap="round"/>'
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 300"><path d="M0 0h400v300H0z" fill="{wall}"/>'
        f'<ellipse cx="200" cy="305" rx="92" ry="110" fill="{coat}"/>'
        f'<g transform="rotate({tilt} 200 190)">'
        f'<ellipse cx="200" cy="150" rx="88" ry="74" fill="{coat}"/>{half}'
        f'<g transform="matrix(-1 0 0 1 400 0)">{half}</g><path d="M190 170h20l-10 12z" fill="#e58b8b"/></g></svg>'
    )
