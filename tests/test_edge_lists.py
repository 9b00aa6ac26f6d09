"""Edge lists, whose header and columns are never guessed in silence."""

import pytest
from support import refused

import chordwise as cw

PATH = cw.Graph([(5, 7), (7, 9)])


@pytest.mark.parametrize(
    "text",
    [
        "5,7\n7,9",
        "5.0 7.000e+00\n7 9.0",
        "5;7;0,5\r\n;;\r\n7;9;1,5\r\n",
        "5\t7\n7   9\n",
        '"5", "7",\n"7", "9",\n',
        "# a title\n% sym unweighted\n 5 7 # first\n7 9\n",
        "5 7 {'weight': 2, 'a': 1}\n7 9 {}\n",
        "sep=;\n;5;7\n;7;9\n",
        "5|7|0.5|1999\n7|9|2|2001\n",
    ],
)
def test_rows_of_numbers(file_with, text):
    assert cw.read(file_with("g.csv", text)) == PATH


@pytest.mark.parametrize(
    "text",
    [
        "u,v\n5,7\n7,9",
        "Id,Target,Source,Kind\n0,7,5,x\n1,9,7,y",
        ",0,1\n0,5,7\n1,7,9",
        "Some small graph\n5 7\n7 9",
    ],
)
def test_an_evident_header_is_skipped_with_a_warning(file_with, text):
    with pytest.warns(cw.FormatWarning, match="line 1: .* is taken for a header"):
        assert cw.read(file_with("g.txt", text)) == PATH
    assert cw.read(file_with("g.txt", text), header=True) == PATH


@pytest.mark.parametrize("text", ["who,whom\na,b\nb,c", "3 2\n1 2\n1 3", "from,to\nto,x\nx,y"])
def test_a_doubtful_first_row_must_be_declared(file_with, text):
    path = file_with("g.csv", text)
    with refused(ValueError, "line 1: .* could be a header or an edge"):
        cw.read(path)
    assert [len(cw.read(path, header=header).edges) for header in (True, False)] == [2, 3]


@pytest.mark.parametrize(
    ("text", "message", "nodes"),
    [
        ("My edges,,\n\n5,7\n7,9", "line 1: .*taken for a title", (5, 7, 9)),
        ("5,7\n7,9\n9,n/a", '"n/a" is not', ("5", "7", "9", "n/a")),
    ],
)
def test_titles_and_stray_text_are_reported(file_with, text, message, nodes):
    with pytest.warns(cw.FormatWarning, match=message):
        assert cw.read(file_with("g.csv", text)).nodes == nodes


def test_labels_stay_as_they_are_written(file_with):
    graph = cw.read(file_with("g.csv", '"Lyon, FR",New York\n#tag,New York\n007,7\n'))
    assert graph.nodes == ("Lyon, FR", "New York", "#tag", "007", "7")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file has no edges"),
        ("a,b\r\rb\rb,c", "line 3: expected two labels"),
        ('a,b\nb,"c\nc,d\nd,a', "line 2: .*quote not closed"),
        ("a b\nb New York", "line 2: this row has 3 cells"),
        ("1 2 3\n2 3\n", "line 2: which two columns"),
        ("0,1,1\n1,0,0\n1,0,0", "line 1: which two columns"),
        ("0,5,7\n1,7,9\n2,9,5", "line 1: which two columns"),
    ],
)
def test_doubts_name_the_line(file_with, text, message):
    with refused(ValueError, message):
        cw.read(file_with("g.csv", text))
