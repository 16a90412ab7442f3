"""A polished brief. The model reads these descriptions. The sources are added by code."""

from pydantic import BaseModel, Field


class ReportSection(BaseModel):
    heading: str
    text: str = Field(min_length=1, description="Markdown: short paragraphs, lists and tables.")


class Report(BaseModel):
    """The finished brief."""

    title: str = Field(min_length=1)
    key_points: list[str] = Field(description="The three to six facts that matter most, a sentence each.")
    sections: list[ReportSection] = Field(min_length=1)
    key_points_heading: str = Field("Key points", description="These words in the report's language.")
    sources_heading: str = Field("Sources", description="This word in the report's language.")
