import re
import struct
import zlib

from msgspec.structs import replace

from seekcat.launcher.demo import cats, pages
from tests.standins.loopback import Standin

KEY = "madeupkey00000000000000000000000000000000000000001"


def png(width=4, height=3):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    return (
        b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", zlib.compress(bytes((width + 1) * height))) + chunk(b"IEND", b"")
    )


def cat(number, **changes):
    made_up = cats.cat(number)
    return replace(made_up, **{"photo_url": f"/photos/{made_up.id}.png"} | changes)


def cat_id(number):
    return str(cats.FIRST_ID + number)


class Site(Standin):
    """Any number of shelters on one host. `pages` maps a path to a body, or to a function of the request."""

    def __init__(self, host="127.0.0.1", port=0):
        super().__init__(host, port)
        self.pages, self.animals, self.requests = {}, {}, []

    def address(self, shelter="maple"):
        return f"{self.url}/{shelter}/wsAdoptableAnimals2.aspx?species=Cat&site=&authkey={KEY}"

    def list(self, animals, shelter="maple"):
        animals = [cat(one) if isinstance(one, int) else one for one in animals]
        self.animals.update({animal.id: animal for animal in animals})
        self.serve(pages.listing(animals), shelter)

    def serve(self, page, shelter="maple"):
        self.pages[f"/{shelter}/wsAdoptableAnimals2.aspx"] = page

    def fail(self, status=500, shelter="maple", headers=None):
        self.serve(lambda request: request.reply("No.", status, headers), shelter)

    @property
    def listing_requests(self):
        return [path for path in self.requests if "wsAdoptableAnimals" in path]

    def answer(self, request):
        self.requests.append(request.path)
        page = self.pages.get(request.path, self.pages.get(request.path.partition("?")[0]))
        profile = re.search(r"Details2?\.aspx\?id=(\w+)", request.path)
        if callable(page):
            page(request)
        elif page is not None:
            request.reply(page)
        elif profile and profile[1] in self.animals:
            request.reply(pages.profile(self.animals[profile[1]]))
        elif request.path.startswith("/photos/"):
            request.reply(png(), headers={"Content-Type": "image/png"})
        else:
            request.reply("Not found", 404)
