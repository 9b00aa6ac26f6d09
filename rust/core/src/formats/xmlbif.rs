//! XMLBIF 0.3. A table runs with its child fastest and its first parent slowest.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::Model;
use super::network::{Name, Network};
use super::scanner::{PLAIN, Scanner, Token, shown};
use crate::limits::{self, push_owner};
use crate::{Error, Result, Watch};

/// A `VARIABLE` or a `DEFINITION`.
#[derive(Default)]
struct Entry {
    offset: usize,
    /// Its `NAME` or `FOR`.
    name: Option<Name>,
    /// Its `OUTCOME`s or `GIVEN`s.
    others: Vec<Name>,
    table: Vec<f64>,
}

struct Parser<'a> {
    scanner: Scanner<'a>,
    /// The open elements, in upper case.
    open: Vec<String>,
    text: Name,
    entry: Entry,
    variables: Vec<Entry>,
    definitions: Vec<Entry>,
}

pub fn parse(text: &str, watch: &mut Watch) -> Result<Model> {
    let scanner = Scanner::new(text, &PLAIN);
    let mut parser = Parser {
        scanner,
        open: Vec::new(),
        text: Name::default(),
        entry: Entry::default(),
        variables: Vec::new(),
        definitions: Vec::new(),
    };
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    loop {
        watch.tick(60)?;
        let offset = reader.buffer_position() as usize;
        let malformed = |cause: &dyn std::fmt::Display| {
            parser.scanner.error(offset, format!("not well-formed XML: {cause}"))
        };
        match reader.read_event().map_err(|error| malformed(&error))? {
            Event::Start(element) => parser.start(&element, offset)?,
            Event::End(_) => parser.end(watch)?,
            Event::Text(content) => parser.text.text += &content,
            Event::CData(content) => parser.text.text += &content,
            Event::GeneralRef(name) => {
                parser.text.text +=
                    &unescape(&format!("&{};", &*name)).map_err(|error| malformed(&error))?;
            }
            Event::PI(instruction) if instruction.target().eq_ignore_ascii_case("xml") => {
                return Err(malformed(&"the declaration must start with <?xml in lower case"));
            }
            Event::Eof => match parser.open.last() {
                Some(name) => {
                    return Err(parser
                        .scanner
                        .error(offset, format!("the file ends early: expected </{name}>")));
                }
                None => return parser.assemble(watch),
            },
            _ => {}
        }
    }
}

impl Parser<'_> {
    fn start(&mut self, element: &BytesStart, offset: usize) -> Result<()> {
        self.scanner.locate(offset, limits::NESTING.check(self.open.len() + 1))?;
        let name = element.local_name().as_ref().to_ascii_uppercase();
        if self.open.is_empty() && name != "BIF" {
            return Err(self
                .scanner
                .error(offset, format!("expected XMLBIF's element BIF, found {}", shown(&name))));
        }
        if matches!(name.as_str(), "VARIABLE" | "DEFINITION" | "PROBABILITY") {
            self.entry = Entry { offset, ..Entry::default() };
        }
        for attribute in element.attributes() {
            let attribute = attribute.map_err(|error| {
                self.scanner.error(offset, format!("not well-formed XML: {error}"))
            })?;
            let is_kind = name == "VARIABLE" && attribute.key.as_ref().eq_ignore_ascii_case("TYPE");
            if is_kind
                && !["nature", "chance"]
                    .iter()
                    .any(|kind| attribute.value.eq_ignore_ascii_case(kind))
            {
                return Err(self.scanner.error(
                    offset,
                    format!("{} variables cannot be read, only nature", shown(&attribute.value)),
                ));
            }
        }
        self.open.push(name);
        self.text = Name { text: String::new(), offset };
        Ok(())
    }

    fn end(&mut self, watch: &mut Watch) -> Result<()> {
        let (name, Name { text, offset }) =
            (self.open.pop().unwrap_or_default(), std::mem::take(&mut self.text));
        let trimmed = || Name { text: text.trim().into(), offset };
        match (self.open.last().map_or("", String::as_str), name.as_str()) {
            ("VARIABLE", "NAME") | ("DEFINITION", "FOR") if self.entry.name.is_some() => {
                return Err(self.scanner.error(offset, format!("a second {name}")));
            }
            ("VARIABLE", "NAME") | ("DEFINITION", "FOR") => self.entry.name = Some(trimmed()),
            ("VARIABLE", "OUTCOME") | ("DEFINITION", "GIVEN") => {
                push_owner(&mut self.entry.others, trimmed())?
            }
            ("DEFINITION", "TABLE") => {
                for word in text.split_ascii_whitespace() {
                    watch.tick(10)?;
                    limits::reserve(&mut self.entry.table, 1)?;
                    let token = Token { text: word, offset, is_punctuation: false };
                    self.entry.table.push(self.scanner.number_in(token)?);
                }
            }
            (_, "VARIABLE") => push_owner(&mut self.variables, std::mem::take(&mut self.entry))?,
            (_, "DEFINITION") => {
                push_owner(&mut self.definitions, std::mem::take(&mut self.entry))?
            }
            (_, "PROBABILITY") => {
                return Err(self.scanner.error(
                    self.entry.offset,
                    "PROBABILITY is from before XMLBIF 0.3, which cannot be read",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn assemble(&self, watch: &mut Watch) -> Result<Model> {
        let lacks = |entry: &Entry, what: &str| -> Error {
            self.scanner.error(entry.offset, format!("this element has no {what}"))
        };
        let mut network = Network::default();
        for entry in &self.variables {
            watch.tick(200)?;
            let states: Vec<_> = entry.others.iter().map(|state| state.text.as_str()).collect();
            network.declare(
                &self.scanner,
                entry.name.as_ref().ok_or_else(|| lacks(entry, "NAME"))?.token(),
                &states,
            )?;
        }
        for entry in &self.definitions {
            watch.tick(200 + entry.table.len())?;
            let child = entry.name.as_ref().ok_or_else(|| lacks(entry, "FOR"))?;
            let family: Vec<_> = std::iter::once(child).chain(&entry.others).cloned().collect();
            network.add_table(&self.scanner, &family, Some(&entry.table)).map(drop)?;
        }
        network.finish(&self.scanner, false, watch)
    }
}
