"""Small inputs of our own, and short ways to run the product on them."""

import json
import subprocess
import sys
from pathlib import Path
from random import Random
from tempfile import mkdtemp
from types import SimpleNamespace

import polars as pl

from scifields.corpus.account import write_account
from scifields.corpus.build import Corpus, write_corpus
from scifields.records.store import store_records

ROOT = Path(__file__).parent.parent


def article(
    pmid,
    title="A title.",
    abstract="<AbstractText>An abstract.</AbstractText>",
    date="<Year>2015</Year>",
    types=("Journal Article",),
    doi=None,
    references=(),
    headings='<MeshHeading><DescriptorName UI="D1">One</DescriptorName></MeshHeading>',
    attributes='Status="MEDLINE"',
    version=1,
    in_article="",
    in_citation="",
    in_data="",
):
    """A PubMed record. A reference is a PMID, a DOI, or a tuple of both."""
    listed = "".join(f"<PublicationType>{name}</PublicationType>" for name in types)
    own_doi = f'<ArticleId IdType="doi">{doi}</ArticleId>' if doi else ""
    return f"""<PubmedArticle><MedlineCitation {attributes}><PMID Version="{version}">{pmid}</PMID>
    <Article><Journal><JournalIssue><PubDate>{date}</PubDate></JournalIssue></Journal>
    <ArticleTitle>{title}</ArticleTitle><Abstract>{abstract}</Abstract>
    <PublicationTypeList>{listed}</PublicationTypeList>{in_article}</Article>
    <MeshHeadingList>{headings}</MeshHeadingList>{in_citation}</MedlineCitation>
    <PubmedData>
    <ArticleIdList><ArticleId IdType="pubmed">{pmid}</ArticleId>{own_doi}</ArticleIdList>
    <ReferenceList>{"".join(map(reference, references))}</ReferenceList>{in_data}</PubmedData>
    </PubmedArticle>"""


def reference(ids):
    listed = "".join(
        f'<ArticleId IdType="{"pubmed" if isinstance(id_, int) else "doi"}">{id_}</ArticleId>'
        for id_ in (ids if isinstance(ids, tuple) else [ids])
    )
    return f"<Reference><Citation>A.</Citation><ArticleIdList>{listed}</ArticleIdList></Reference>"


def pubmed(*records):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<PubmedArticleSet>\n'
        + "\n".join(records)
        + "\n</PubmedArticleSet>\n"
    )


def work(number, pmid=None, references=(), **fields):
    """An OpenAlex work."""
    return {
        "id": f"https://openalex.org/W{number}",
        "title": f"Work {number}",
        "ids": {"pmid": pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}"},
        "referenced_works": [f"https://openalex.org/W{cited}" for cited in references],
        **fields,
    }


def wos_fields(number, **fields):
    """A Web of Science record, by tag. A list has one item a line."""
    usual = {"PT": "J", "AU": ["Smith, J"], "TI": f"Record {number}", "DT": "Article", "PY": "2015"}
    return {tag: value for tag, value in (usual | fields | {"UT": ut(number)}).items() if value}


def ut(number):
    return f"WOS:{number:015}"


def wos_text(*records):
    lines = ["FN Clarivate Analytics Web of Science", "VR 1.0"]
    for record in records:
        for tag, value in record.items():
            lines.append(
                f"{tag} " + "\n   ".join(value if isinstance(value, list) else [str(value)])
            )
        lines += ["ER", ""]
    return "\n".join([*lines, "EF"])


def scopus_csv(*records):
    """Each record is a number and its columns, with _ for a space in their names."""
    usual = {"Authors": "Smith J.", "Year": "2015", "Source_title": "Journal", "Cited_by": "0"}
    rows = [
        usual | {"Title": f"Record {n}", "EID": f"2-s2.0-{n}"} | fields for n, fields in records
    ]
    table = pl.DataFrame(rows, infer_schema_length=None)
    return table.rename(lambda name: name.replace("_", " ")).write_csv()


def json_lines(*works):
    return "".join(json.dumps(one) + "\n" for one in works)


def written(folder, *contents):
    """A file for each text or bytes, with names in their order."""
    folder = Path(mkdtemp(dir=folder))
    files = [folder / f"file{number}" for number in range(len(contents))]
    for file, content in zip(files, contents, strict=True):
        file.write_bytes(content.encode() if isinstance(content, str) else content)
    return files


def corpus_of(folder, *contents, files=(), **options):
    """The tables of the corpus that these contents or files give, and the account of them."""
    folder = Path(mkdtemp(dir=folder))
    paths, shards = [*files, *written(folder, *contents)], [folder / "records"]
    corpus = Corpus(*(folder / name for name in Corpus._fields))
    store_records(paths, shards[0], named=paths)
    write_corpus(shards, corpus, **options)
    write_account(shards, corpus, [], folder / "files", folder / "account")
    return SimpleNamespace(
        **{name: pl.read_parquet(folder / name) for name in Corpus._fields[:4]},
        **{name: pl.read_csv(folder / name) for name in ("dropped", "files")},
        links=pl.read_parquet(corpus.citations).select("citing", "cited").rows(),
        account=(folder / "account").read_text(),
    )


def command(*arguments, module="scifields", cwd=ROOT):
    return subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        capture_output=True,
        text=True,
        cwd=cwd,
        check=False,
    )


def succeed(*arguments, **options):
    run = command(*arguments, **options)
    assert run.returncode == 0, run.stderr
    return run


def settings(**values):
    """`--set` options; two underscores stand for a dot."""
    return [
        part
        for key, value in values.items()
        for part in ("--set", f"{key.replace('__', '.')}={value}")
    ]


def topical_table(count, seed=0, topics=("Glacier", "Orchid", "Quasar", "Violin")):
    """Synthetic publications, each on one of three themes of a topic, as a user's own table."""
    random, rows = Random(seed), []
    for number in range(count):
        topic, theme = topics[number % len(topics)].lower(), number // len(topics) % 3
        own = [f"{topic[:3]}{'aeo'[theme]}{ending}" for ending in ("mite", "line", "tide", "phage")]
        words = [random.choice([topic, *own, *own, "result"]) for _ in range(12)]
        earlier = range(number % (3 * len(topics)), number, 3 * len(topics))
        rows.append(
            {
                "id": f"p{number}",
                "doi": f"10.5555/{number}",
                "title": f"The {topic} and the {own[0]}, {number}",
                "abstract": f"We saw the {' with the '.join(words)}.",
                "year": random.randint(2010, 2020),
                "journal": f"Journal {number % len(topics)}",
                "citations": random.randint(0, 50),
                "references": ";".join(f"p{n}" for n in random.sample(earlier, len(earlier[:3]))),
            }
        )
    return pl.DataFrame(rows)
