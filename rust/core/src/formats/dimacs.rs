//! DIMACS graphs: PACE's `.gr` (`p tw`, bare edges) and colouring's `.col` (`p edge`, `e` lines).

use super::scanner::{PLAIN, Scanner, Token};
use crate::graph::{Graph, Vertex};
use crate::limits;
use crate::{Result, Watch};

struct Header {
    vertices: usize,
    edges: usize,
    is_colouring: bool,
    offset: usize,
}

/// Vertex `v` of the file is vertex `v - 1` of the graph.
pub fn parse(text: &str, watch: &mut Watch) -> Result<Graph> {
    let scanner = &mut Scanner::new(text, &PLAIN);
    let header = header(scanner)?;
    let mut edges = Vec::new();
    loop {
        watch.tick(20)?;
        limits::reserve(&mut edges, 1)?;
        if let Some(pair) = scanner.plain_pair(|number| (1..=header.vertices).contains(&number)) {
            edges.push(pair.map(|number| number as Vertex - 1));
            continue;
        }
        let Some(mut token) = next_line(scanner)? else { break };
        if header.is_colouring && token.is_keyword("n") {
            // A weight for multicolouring, which says nothing about the graph.
            scanner.skip_line();
            continue;
        }
        if token.is_keyword("e") {
            token = field(scanner, "a vertex")?;
        }
        let other = field(scanner, "a second vertex")?;
        edges.push([vertex(scanner, token, &header)?, vertex(scanner, other, &header)?]);
        end_line(scanner)?;
    }
    let graph = scanner.locate(header.offset, Graph::from_edges(header.vertices, &edges, watch))?;
    // Files list an edge once or in both directions, and colouring files may count it either way.
    let doubled = header.is_colouring && header.edges == 2 * graph.edge_count();
    if header.edges != edges.len() && header.edges != graph.edge_count() && !doubled {
        let cause =
            format!("the header promises {} edges, but the file has {}", header.edges, edges.len());
        return Err(scanner.error(header.offset, cause));
    }
    Ok(graph)
}

fn header(scanner: &mut Scanner) -> Result<Header> {
    const EXPECTED: &str = "a header such as \"p tw 5 4\"";
    let first = next_line(scanner)?.map_or_else(|| scanner.require(EXPECTED), Ok)?;
    if !first.is_keyword("p") {
        return Err(scanner.unexpected(first, EXPECTED));
    }
    let kind = field(scanner, "tw or edge")?;
    let is_colouring = ["edge", "edges", "col"].iter().any(|name| kind.is_keyword(name));
    if !is_colouring && !kind.is_keyword("tw") {
        return Err(scanner.unexpected(kind, "tw or edge"));
    }
    let mut count = |what, limit: limits::Limit| {
        let token = field(scanner, what)?;
        scanner.locate(token.offset, limit.check(scanner.count_in(token, what)?))
    };
    let (vertices, edges) = (
        count("the number of vertices", limits::VERTICES)?,
        count("the number of edges", limits::EDGES)?,
    );
    end_line(scanner)?;
    Ok(Header { vertices, edges, is_colouring, offset: first.offset })
}

/// The first token of the next line that is not a comment.
#[inline]
fn next_line<'a>(scanner: &mut Scanner<'a>) -> Result<Option<Token<'a>>> {
    loop {
        match scanner.next()? {
            Some(token) if token.text.starts_with(['c', 'C']) => scanner.skip_line(),
            other => return Ok(other),
        }
    }
}

#[inline]
fn field<'a>(scanner: &mut Scanner<'a>, expected: &str) -> Result<Token<'a>> {
    if scanner.at_line_end() {
        return Err(
            scanner.error(scanner.offset, format!("the line ends early: expected {expected}"))
        );
    }
    scanner.require(expected)
}

#[inline]
fn end_line(scanner: &mut Scanner) -> Result<()> {
    if scanner.at_line_end() {
        return Ok(());
    }
    let extra = scanner.require("the end of the line")?;
    Err(scanner.unexpected(extra, "the end of the line"))
}

#[inline]
fn vertex(scanner: &Scanner, token: Token, header: &Header) -> Result<Vertex> {
    match scanner.count_in(token, "a vertex")? {
        number if (1..=header.vertices).contains(&number) => Ok(number as Vertex - 1),
        number => Err(scanner.error(
            token.offset,
            format!("vertex {number} is out of the range 1 to {}", header.vertices),
        )),
    }
}
