"""Google Sheets and Drive, whose addresses for people lead to no data."""

from urllib.parse import parse_qsl, urlsplit

from seekcat.domain import lazy_re
from seekcat.errors import FetchError
from seekcat.net.client import Client, HttpResponse
from seekcat.sources import markup

_SHEET = lazy_re.compile(r"/spreadsheets/(?:u/\d+/)?d/(?P<published>e/)?(?P<id>[\w-]+)(?:/.*)?")
_EXPORTS = lazy_re.compile(r"(?i)[?&](output|format)=[ct]sv|out(:|%3A)csv")
_NOT_SHARED = 'the sheet is not public. Ask its owner to publish it, or to share it with "Anyone with the link"'
_DRIVE_FILE = lazy_re.compile(r"https://drive\.google\.com/(?:file/d/|(?:open|uc)\?(?:[\w=]+&)?id=)([\w-]+)")


def export_address(url: str) -> str | None:
    """Returns where a sheet can be had as CSV, if this is a sheet's address. The chosen tab is kept."""
    parts = urlsplit(url)
    sheet = _SHEET.fullmatch(parts.path)
    if not sheet:
        return None
    if _EXPORTS.search(url):
        return url
    tab = dict(parse_qsl(parts.fragment)).get("gid") or markup.query(url).get("gid")
    origin = f"{parts.scheme}://{parts.netloc}"
    if sheet["published"]:
        export = f"{origin}/spreadsheets/d/e/{sheet['id']}/pub"
        return markup.with_query(export, gid=tab, single=tab and "true", output="csv")
    return markup.with_query(f"{origin}/spreadsheets/d/{sheet['id']}/export", format="csv", gid=tab)


def fetch(client: Client, export: str, conditions: dict[str, str]) -> HttpResponse:
    """Requests a sheet's CSV. For a private sheet, Google asks for a login instead."""
    try:
        answer = client.get(export, conditions)
    except FetchError as error:
        raise (FetchError(_NOT_SHARED, status=401) if error.status == 401 else error) from None
    if answer.page and answer.page.body.lstrip()[:15].lower().startswith((b"<!doctype html", b"<html")):
        raise FetchError(_NOT_SHARED)
    return answer


def picture_address(link: str) -> str:
    """Turns a link to a shared file on Drive, which opens a viewer, into that of the picture."""
    file = _DRIVE_FILE.match(link)
    return f"https://drive.google.com/thumbnail?id={file[1]}&sz=w1200" if file else link
