import polars as pl

from scifields.synthetic.generator import generate
from scifields.synthetic.pools import Science
from scifields.synthetic.pubmed_xml import write_synthetic_corpus
from scifields.synthetic.subjects import subject_tree
from tests.support import corpus_of


def test_the_seed_decides_the_bytes(tmp_path):
    contents = []
    for seed in (1, 1, 2):
        write_synthetic_corpus(tmp_path / "corpus.xml.gz", 50, seed)
        contents.append((tmp_path / "corpus.xml.gz").read_bytes())
    assert contents[0] == contents[1] != contents[2]


def test_the_real_reader_gets_back_what_was_generated(tmp_path):
    write_synthetic_corpus(tmp_path / "corpus.xml.gz", 200)
    corpus = corpus_of(tmp_path, files=[tmp_path / "corpus.xml.gz"])
    block = generate(Science(200), range(200))
    columns = ["title", "abstract", "year"]
    assert corpus.publications.select(columns).rows() == block.publications.select(columns).rows()
    assert len(corpus.citations) == len(block.references)
    assert set(corpus.headings["descriptor"]) <= set(subject_tree()["ui"])


def test_publications_cite_earlier_ones_and_favour_their_own_topic():
    block = generate(Science(5000), range(5000))
    topics = block.publications.select("pmid", "topic")
    links = block.references.join(topics, on="pmid").join(topics, left_on="cited", right_on="pmid")
    assert (links["cited"] < links["pmid"]).all()
    by_chance = (topics["topic"].unique_counts() / len(topics)).pow(2).sum()
    assert links.select((pl.col("topic") == pl.col("topic_right")).mean()).item() > 10 * by_chance
