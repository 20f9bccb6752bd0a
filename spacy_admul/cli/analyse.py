"""The `analyse` command, and the options that `predict` shares with it."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_admul.cli.messages import messages
from spacy_admul.cli.options import (
    BadBytes,
    Encoding,
    EncodingErrors,
    Sheet,
    option,
    to_decoding,
)

Words = Annotated[
    str,
    option(
        "Analysis",
        "KIND",
        "What is counted and listed: all, vivid, or content (nouns, verbs, adjectives, adverbs).",
    ),
]
Domains = Annotated[
    Path | None, option("Analysis", "TABLE", "Your own source domains: word, domain and maybe pos.")
]
Corrections = Annotated[
    Path | None,
    option("Analysis", "TABLE", "An edited concordance: keep is 0 to reject a mark, 1 to add one."),
]
About = Annotated[
    list[str] | None,
    option("Analysis", "NAME=WORDS", "A topic, as in economy='econom*,jobs'. Repeatable."),
]
By = Annotated[
    list[str] | None,
    option(
        "Analysis",
        "COLUMN",
        "Group by a column; by its dates, as in date:month, date:year, date:decade or date:5years; "
        "or by metaphor_domain. Repeatable.",
    ),
]
Unit = Annotated[
    str | None,
    option("Analysis", "COLUMN", "What is independent, such as the speaker; by default, the text."),
]
AllUses = Annotated[
    list[str] | None,
    option(
        "Output", "LEMMAS", "List every use of these lemmas in the concordance, literal or not."
    ),
]
Summary = Annotated[
    Path | None, option("Output", "FILE", "Write a table of metaphors per 1,000 words.")
]
Compare = Annotated[
    Path | None,
    option("Output", "FILE", "Write a table of what differs between the groups, or in each topic."),
]


def analyse(
    results: Annotated[
        list[Path],
        typer.Argument(metavar="RESULTS", help="The .jsonl or .parquet files that predict wrote."),
    ],
    output: Annotated[
        Path | None,
        option(
            "Output",
            "OUT",
            "A concordance (csv, tsv, xlsx), a report (html), or results (jsonl, parquet).",
            "--output",
            "-o",
        ),
    ] = None,
    summary: Summary = None,
    compare: Compare = None,
    all_uses: AllUses = None,
    words: Words = "all",
    domains: Domains = None,
    corrections: Corrections = None,
    about: About = None,
    by: By = None,
    unit: Unit = None,
    encoding: Encoding = "utf-8",
    encoding_errors: EncodingErrors = BadBytes.STRICT,
    sheet: Sheet = None,
) -> None:
    """Count, list and compare the metaphors in saved results, without tagging again."""
    from spacy_admul.analysis.question import Options
    from spacy_admul.jobs import analysing
    from spacy_admul.jobs.study_files import Destinations

    with messages():
        options = Options(
            words=words,
            domains=domains,
            corrections=corrections,
            about=about or (),
            by=by or (),
            unit=unit,
            all_uses=all_uses or (),
            decoding=to_decoding(encoding, encoding_errors),
            sheet=sheet,
        )
        analysing.analyse(results, options, Destinations(output, summary, compare))
