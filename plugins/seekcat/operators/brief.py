"""The form, the tasks and the download link of the brief DAG."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from airflow.sdk import BaseOperatorLink, Context, Param, get_current_context
from airflow.sdk.definitions.param import ParamsDict
from airflow.sdk.exceptions import AirflowFailException

from seekcat.briefs.request import MAX_ADDRESSES, BriefRequest
from seekcat.domain.redaction import redact
from seekcat.errors import SettingsError
from seekcat.operators.base import SeekcatOperator
from seekcat.operators.links import pages_address
from seekcat.settings import validate
from seekcat.watch import Outcome, Run, Watch

if TYPE_CHECKING:
    from seekcat.briefs.stages import BriefStages


def brief_params() -> ParamsDict:
    addresses: dict[str, Any] = {"type": "array", "items": {"type": "string"}, "maxItems": MAX_ADDRESSES}
    return ParamsDict(
        {
            "urls": Param([], "One on each line.", title="Web addresses", **addresses),
            "focus": Param(None, "What you most want to know.", title="Focus", type=["null", "string"]),
            "language": Param("en", "A code or a name, such as zh or Spanish.", title="Language", type="string"),
            "follow": Param(True, "Also read a few pages of the same site.", title="Follow links", type="boolean"),
            "quick": Param(False, "A summary of each page, with no polishing.", title="Quick", type="boolean"),
        }
    )


def positions() -> list[int]:
    """Check the form, and number its addresses.

    Tasks are mapped over these numbers, because an address may hold a key and XCom may not.
    """
    try:
        request = _read_form(get_current_context()["params"])
    except SettingsError as error:
        raise AirflowFailException(str(error)) from None
    return list(range(len(request.urls)))


class SummariseOperator(SeekcatOperator):
    """Reads and summarises one address, unless this run has done so.

    :param position: of the address, in the form's list
    """

    ui_color = "#e3dcf7"
    sends = True

    def __init__(self, *, position: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.position = position

    def step(self, watch: Watch, run: Run, context: Context) -> Outcome:
        url = _read_form(context["params"]).urls[self.position]
        context["address"] = redact(url)  # type: ignore[typeddict-unknown-key]
        return _stages(watch, run, context).summarise(url)


class DownloadLink(BaseOperatorLink):
    name = "Download the PDF"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        if not operator.brief_id:
            return ""
        return f"{pages_address()}/briefs/{operator.brief_id}.pdf"


class PublishOperator(SeekcatOperator):
    """Polishes the summaries, and keeps the PDF. Fails, after keeping it, if the PDF lacks anything."""

    operator_extra_links = (DownloadLink(),)
    sends = True
    brief_id: str | None = None

    def step(self, watch: Watch, run: Run, context: Context) -> Outcome:
        stages = _stages(watch, run, context)
        outcome = stages.publish()
        self.brief_id = stages.id
        return outcome


def _read_form(params: Mapping[str, Any]) -> BriefRequest:
    given = {name: params.get(name) for name in BriefRequest.model_fields}
    given["urls"] = [url for url in params["urls"] if url.strip()]
    return validate(BriefRequest, given, "The form")


def _stages(watch: Watch, run: Run, context: Context) -> "BriefStages":
    from seekcat.briefs.stages import BriefStages  # Too slow to import while the DAG is parsed.

    return BriefStages(watch, run, _read_form(context["params"]))
