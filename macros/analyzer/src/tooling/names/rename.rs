//! Gives a key or an argument another name, in the Lua and its header.

use syn::Ident;
use unicode_ident::{is_xid_continue, is_xid_start};

use super::Names;
use crate::contract::{Contract, Entry, TableName};
use crate::{Fix, Name, NameUse, Span};

/// How a Rust signature writes `name`: `ttl`, or `r#type`. It is `None` if no parameter can have that name.
#[must_use]
pub fn rust_spelling(name: &str) -> Option<String> {
    let is_word =
        name.starts_with(|c| c == '_' || is_xid_start(c)) && name.chars().all(is_xid_continue);
    if !is_word || ["_", "crate", "self", "Self", "super"].contains(&name) {
        return None;
    }
    // `syn` does not know that `gen` is a keyword since the edition of 2024.
    let is_keyword = name == "gen" || syn::parse_str::<Ident>(name).is_err();
    Some(if is_keyword { format!("r#{name}") } else { name.to_owned() })
}

impl Names<'_> {
    /// Whether a Rust parameter of the same spelling, which is marked for `table`, stands for `name`.
    #[must_use]
    pub fn is_parameter(&self, name: &Name, table: TableName) -> bool {
        match self.contract_of(name) {
            // A header without numbers is matched with the signature by name alone.
            // A template's own name is no parameter.
            Some(contract) if contract.is_unnumbered => !is_template(contract, name),
            _ => name.table == table,
        }
    }

    /// The edits that give `name` the name `new`.
    ///
    /// # Errors
    /// With the reason, when `new` is taken or a block of methods depends on the name.
    pub fn rename(&self, name: &Name, new: &str) -> Result<Vec<Fix>, String> {
        let (old, contract) = (&name.name, self.contract_of(name));
        let is_parameter = !contract.is_some_and(|it| is_template(it, name));
        if let Some(block) = contract.and_then(|it| it.block.as_ref()) {
            if name.table == TableName::Keys && block.all.iter().any(|key| key.name == *old) {
                return Err(format!("`{old}` is a method of the block, which Rust code may call"));
            }
            if is_parameter && block.holes.iter().any(|(hole, _)| hole == old) {
                return Err(format!("`{old}` fills the hole `<{old}>` of one of the block's keys"));
            }
        }
        let mut others = self.report.names.iter().filter(|it| it.function == name.function);
        let mut parameters = contract.iter().flat_map(|it| &it.parameters);
        if others.any(|it| it.name == new && (is_parameter || it.table == name.table))
            || (is_parameter && parameters.any(|it| it.name == new))
        {
            let file = &self.report.source.files[0].name;
            return Err(format!("the name `{new}` is taken in `{file}`"));
        }
        let declarations = name.declarations.iter().map(|&span| Fix::new(span, new));
        Ok(declarations.chain(name.uses.iter().flat_map(|one| self.rename_use(one, new))).collect())
    }

    fn rename_use(&self, NameUse { whole, field }: &NameUse, new: &str) -> Vec<Fix> {
        let before = self.tokens_in(Span::new(whole.start, field.start));
        let opening = before.iter().rposition(|token| matches!(self.spelling(token), "." | "["));
        self.respell(&self.tokens_in(*whole)[opening.unwrap_or(before.len())..], new)
    }

    fn contract_of(&self, name: &Name) -> Option<&Contract> {
        self.contracts.get(&name.function.as_deref()).copied()
    }
}

fn is_template(contract: &Contract, name: &Name) -> bool {
    let is_it = |it: &Entry| it.name == name.name && it.template().is_some();
    contract.tables[name.table].entries.iter().any(is_it)
}
