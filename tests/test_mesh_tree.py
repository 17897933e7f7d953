import gzip
from datetime import date

import pytest

from scifields.errors import UserError
from scifields.records.mesh_download import download_mesh_tree
from scifields.records.mesh_tree import read_mesh_tree
from tests.support import written

XML = """<?xml version="1.0"?><DescriptorRecordSet>
<DescriptorRecord><DescriptorUI>D1</DescriptorUI>
  <SeeRelatedList><DescriptorUI>D9</DescriptorUI></SeeRelatedList>
  <TreeNumberList><TreeNumber>A01</TreeNumber><TreeNumber>B02.5</TreeNumber></TreeNumberList>
</DescriptorRecord>
<DescriptorRecord><DescriptorUI>D008297</DescriptorUI></DescriptorRecord>
</DescriptorRecordSet>"""
PLACES = [("D1", "A01"), ("D1", "B02.5")]
YEAR = date.today().year


@pytest.mark.parametrize(
    "content",
    [
        XML,
        gzip.compress(XML.encode()),
        "ui\tname\ttree_numbers\nD1\tOne\tA01|B02.5\nD008297\tMale\t\n",
        'My tree\n\nUI;Name;Tree Numbers\r\n;;\r\n d1 ;"One; two";"A01;B02.5"\r\n\r\n',
        "ui,tree_numbers\nD1,A01\nD1,B02.5".encode("utf-16"),
    ],
    ids=["xml", "gzip", "table", "as-typed", "long-utf-16"],
)
def test_each_form_gives_the_same_tree(tmp_path, content):
    tree = read_mesh_tree(*written(tmp_path, content))
    assert tree.select("descriptor", "number").rows() == PLACES


def test_an_mtrees_file_gives_names(tmp_path):
    tree = read_mesh_tree(*written(tmp_path, "Body Regions;A01\r\n\r\nBreast;A01.236\r\n"))
    assert tree.rows() == [(None, "Body Regions", "A01"), (None, "Breast", "A01.236")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<html>Gone</html>", "is no MeSH tree"),
        (XML[:-30], "cut short"),
        ("ui,tree_numbers", "no tree"),
    ],
)
def test_a_bad_tree_is_refused(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        read_mesh_tree(*written(tmp_path, content))


@pytest.mark.parametrize(
    "name", ["desc2017_excerpt.xml", "descriptors.tsv.gz", "mtrees2022.bin.gz"]
)
def test_real_trees_place_calcimycin(data, name):
    tree = read_mesh_tree(data / "mesh" / name).filter(number="D03.633.100.221.173")
    assert {"D000001", "Calcimycin"} & set(tree.row(0))


def test_the_current_tree_is_downloaded_once(tmp_path, server):
    server.pages[f"/MESH_FILES/xmlmesh/desc{YEAR}.gz"] = gzip.compress(XML.encode())
    for _ in range(2):
        tree, year = download_mesh_tree(None, server.url, tmp_path)
        assert (tree.select("descriptor", "number").rows(), year) == (PLACES, YEAR)
    assert len(server.asked) == 1


def test_a_web_page_with_status_200_is_no_tree(tmp_path, server):
    server.pages["/MESH_FILES/xmlmesh/desc2020.gz"] = b"<html>Not here</html>"
    server.pages["/2020/xmlmesh/desc2020.gz"] = gzip.compress(XML.encode())
    tree, year = download_mesh_tree(2020, server.url, tmp_path)
    assert (len(tree), year) == (2, 2020)


def test_last_years_tree_serves_until_the_new_one_is_out(tmp_path, server):
    server.pages[f"/MESH_FILES/xmlmesh/desc{YEAR - 1}.gz"] = gzip.compress(XML.encode())
    assert download_mesh_tree(None, server.url, tmp_path)[1] == YEAR - 1


def test_a_failed_download_names_the_other_settings_and_caches_nothing(tmp_path, server):
    server.pages["/MESH_FILES/xmlmesh/desc2020.gz"] = gzip.compress(XML.encode())[:-30]
    with pytest.raises(UserError, match=r"Set mesh_tree to a file.*or to none"):
        download_mesh_tree(2020, server.url, tmp_path)
    assert not list(tmp_path.iterdir())
