//! The rows of a delimited file, without its comments and blank rows.

use csv::{ReaderBuilder, StringRecord};

use crate::{Result, Watch, limits};

const BLANK: u8 = b' ';
/// The delimiter is judged from this many rows.
const SAMPLE: usize = 20;

pub struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
}

impl<'a> Rows<'a> {
    /// The delimiter is the one that splits most of the first rows; blanks come last among equals.
    pub fn new(text: &'a str, watch: &mut Watch) -> Result<Self> {
        let (mut best, mut most) = (BLANK, 0);
        let head = &text.as_bytes()[..text.len().min(1 << 20)];
        for delimiter in
            [b'\t', b';', b',', b'|', BLANK].into_iter().filter(|byte| head.contains(byte))
        {
            let (mut seen, mut split) = (0, 0);
            Self { text, delimiter }.visit(watch, |cells, _| {
                seen += 1;
                split += usize::from(cells.iter().filter(|cell| !cell.is_empty()).count() > 1);
                Ok(seen < SAMPLE)
            })?;
            if split > most {
                (best, most) = (delimiter, split);
            }
        }
        Ok(Self { text, delimiter: best })
    }

    /// Gives `take` each row's trimmed cells and its offset, for as long as it returns true.
    pub fn visit(
        &self,
        watch: &mut Watch,
        mut take: impl FnMut(&[&str], usize) -> Result<bool>,
    ) -> Result<()> {
        // With blanks, a run of spaces and tabs is one delimiter, which a CSV reader cannot know.
        limits::ensure_memory(self.text.len())?;
        let spaced = (self.delimiter == BLANK && self.text.contains('\t'))
            .then(|| self.text.replace('\t', " "));
        let text = spaced.as_deref().unwrap_or(self.text);
        let mut builder = ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(self.delimiter);
        let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), StringRecord::new());
        while reader
            .read_record(&mut record)
            .expect("a flexible reader of UTF-8 in memory cannot fail")
        {
            watch.tick(60 + record.as_slice().len())?;
            limits::ensure_memory(96 * record.len())?;
            let cells = self.cells(&record);
            let start = record.position().map_or(0, |position| position.byte() as usize);
            let blank_lines = text.as_bytes()[start..]
                .iter()
                .take_while(|byte| matches!(byte, b'\r' | b'\n'))
                .count();
            if !cells.is_empty() && !take(&cells, start + blank_lines)? {
                break;
            }
        }
        Ok(())
    }

    fn cells<'r>(&self, record: &'r StringRecord) -> Vec<&'r str> {
        let unquoted = |cell: &'r str| {
            cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
        };
        let mut cells: Vec<_> =
            record.iter().map(|cell| unquoted(cell.trim().trim_end_matches('\x1a'))).collect();
        if self.delimiter == BLANK {
            cells.retain(|cell| !cell.is_empty());
        }
        let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
        // Between other delimiters, a label such as #tag is no comment.
        let is_comment = |cell: &str| {
            let is_spaced = |rest: &str| {
                self.delimiter == BLANK || filled == 1 || rest.is_empty() || rest.starts_with(' ')
            };
            cell.strip_prefix(['#', '%']).is_some_and(is_spaced)
        };
        // After the two ends may come a comment, or the attributes that networkx writes.
        let ends_row = |(index, cell): (usize, &&str)| match index {
            0 => is_comment(cell) || filled == 1 && cell.starts_with("sep="),
            1 => false,
            _ => is_comment(cell) || cell.starts_with('{'),
        };
        cells.truncate(cells.iter().enumerate().position(ends_row).unwrap_or(filled));
        cells
    }
}
