"""What a brief is asked to be, on the command line or in Airflow's form."""

from pydantic import Field, field_validator

from seekcat.settings.values import Name, Section, WebAddress

MAX_ADDRESSES = 20


class BriefRequest(Section):
    urls: list[WebAddress]
    focus: str = Field("", max_length=1_000)
    language: Name = "en"
    follow: bool = True
    quick: bool = False

    @field_validator("urls")
    @classmethod
    def _drop_repeats_and_check_count(cls, urls: list[str]) -> list[str]:
        urls = list(dict.fromkeys(urls))
        if not 1 <= len(urls) <= MAX_ADDRESSES:
            raise ValueError(f"a brief takes 1 to {MAX_ADDRESSES} addresses, and this has {len(urls)}.")
        return urls
