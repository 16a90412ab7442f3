"""Any number of shelters on loopback, in Petango's markup at about 1 kB a card."""

import re
import time
from functools import cache

from msgspec.structs import replace

from seekcat.launcher.demo import cats, pages
from tests.standins.loopback import Standin

KEY = "k" * 50
_LINK_TAIL = f"https://ws.petango.example/WebServices/adoptablesearch/css/styles.css&amp;authkey={KEY}&amp;PopUp=true"


def cat(number):
    return replace(
        cats.cat(number), photo_url=f"https://photos.example/photos/1342/{number:08}-f0e4-4642-ba84-d2a7481ac8fc.jpg"
    )


def listing(numbers):
    return pages.listing(map(cat, numbers)).replace("css=", f"css={_LINK_TAIL}")


class Shelters(Standin):
    def __init__(self, shelters, size, host="127.0.0.1", delay=0, first=0):
        super().__init__(host)
        self.numbers = range(first, first + shelters)
        self.sizes, self.token, self.delay, self.served = dict.fromkeys(self.numbers, size), 0, delay, 0
        self._page = cache(lambda shelter, size: listing(range(shelter * 1000, shelter * 1000 + size)).encode())

    @property
    def addresses(self):
        return [f"{self.url}/{n}/wsAdoptableAnimals2.aspx?species=Cat&authkey={KEY}" for n in self.numbers]

    def change(self, case):
        """Returns how many cats are new."""
        growing = {"a new cat on 1% of pages": self.numbers[::100], "a new cat on every page": self.numbers}.get(
            case, ()
        )
        self.token += case == "a hidden token changes"
        for shelter in growing:
            self.sizes[shelter] += 1
        for shelter, size in self.sizes.items():
            self._page(shelter, size)
        return len(growing)

    def answer(self, request):
        if found := re.match(r"/(\d+)/wsAdoptableAnimals2", request.path):
            time.sleep(self.delay)
            page = self._page(int(found[1]), self.sizes[int(found[1])])
            request.reply(page.replace(b"<body>", b'<body><input type="hidden" value="%d">' % self.token, 1))
            self.served += 1
        elif found := re.search(r"\?id=(\d+)", request.path):
            request.reply(pages.profile(cat(int(found[1]) - cats.FIRST_ID)))
        else:
            request.reply("Not found", 404)
