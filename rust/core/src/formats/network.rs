//! Assembling a Bayesian network from named variables and tables, whatever their syntax.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Model;
use super::scanner::{Scanner, Token, shown};
use crate::graph::Vertex;
use crate::limits;
use crate::{Result, Watch};

#[derive(Default)]
pub struct Network<'a> {
    pub model: Model,
    indices: FxHashMap<&'a str, Vertex>,
    /// For each variable, where it was declared, until it gets a table.
    awaiting_table: Vec<Option<usize>>,
    table_offsets: Vec<usize>,
}

impl<'a> Network<'a> {
    pub fn declare(&mut self, scanner: &Scanner, name: Token<'a>, states: &[&str]) -> Result<()> {
        let fault = |cause: String| {
            Err(scanner.error(name.offset, format!("variable {} {cause}", shown(name.text))))
        };
        let Entry::Vacant(entry) = self.indices.entry(name.text) else {
            return fault("is declared twice".into());
        };
        if states.is_empty() {
            return fault("has no states".into());
        }
        let mut seen = FxHashSet::default();
        if let Some(state) = states.iter().find(|&state| !seen.insert(state)) {
            return fault(format!("has the state {} twice", shown(state)));
        }
        entry.insert(self.model.states.len() as Vertex);
        self.model.states.push(states.len() as u64);
        self.model.names.push(name.text.into());
        self.model.state_names.push(states.iter().map(|&state| state.into()).collect());
        self.awaiting_table.push(Some(name.offset));
        Ok(())
    }

    pub fn knows(&self, name: &Token) -> bool {
        self.indices.contains_key(name.text)
    }

    /// Starts the table of `family[0]` given the rest. Returns its scope and its number of cells.
    pub fn open_table(
        &mut self,
        scanner: &Scanner,
        family: &[Token],
    ) -> Result<(Vec<Vertex>, usize)> {
        let child = family[0];
        let index = |name: &Token| {
            let undeclared = || {
                scanner.error(name.offset, format!("variable {} is not declared", shown(name.text)))
            };
            self.indices.get(name.text).copied().ok_or_else(undeclared)
        };
        let scope = family[1..].iter().chain([&child]).map(index).collect::<Result<Vec<_>>>()?;
        if self.awaiting_table[scope[scope.len() - 1] as usize].take().is_none() {
            return Err(scanner.error(
                child.offset,
                format!("variable {} has a second table", shown(child.text)),
            ));
        }
        let len = scanner.locate(child.offset, self.model.table_len(&scope))?;
        scanner.locate(child.offset, limits::TABLE_CELLS.check(self.model.cells.len() + len))?;
        scanner.locate(child.offset, limits::reserve(&mut self.model.cells, len))?;
        self.model.scopes.push(&scope)?;
        self.table_offsets.push(child.offset);
        Ok((scope, len))
    }

    pub fn finish(mut self, scanner: &Scanner, watch: &mut Watch) -> Result<Model> {
        if self.model.states.is_empty() {
            return Err(scanner.error(scanner.offset, "the file declares no variables"));
        }
        let tableless: Vec<_> =
            (0..).zip(&self.awaiting_table).filter_map(|(v, &offset)| Some((v, offset?))).collect();
        if let Some(&(variable, offset)) = tableless.first() {
            let name = self.model.name(variable);
            let fault = scanner
                .error(offset, format!("variable {name} has no table; is the file cut short?"));
            // Published networks have a stray variable of this kind, which nothing depends on.
            if tableless.len() > 1
                || self.model.scopes.is_empty()
                || self.model.scopes.items().contains(&variable)
            {
                return Err(fault);
            }
            self.model.warnings.push(fault.to_string());
        }
        match self.model.directed_cycle(watch)? {
            Some((factor, error)) => scanner.locate(self.table_offsets[factor], Err(error)),
            None => Ok(self.model),
        }
    }
}
