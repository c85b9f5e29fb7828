//! From tokens to a syntax tree, accepting exactly what Redis' Lua 5.1 loads.
//!
//! Like Lua's own compiler, this descends through the grammar once. On the way it resolves names, and
//! counts what Lua limits: nesting, locals, upvalues and registers.

pub(crate) mod ast;
mod expression;
mod parser;
mod scope;
mod shebang;
mod statement;

pub(crate) use shebang::{FLAGS, Shebang, is_library_name, library_name, shebang, suggest_flag};

use crate::Diagnostic;
use crate::lex::Lexed;
use parser::Parser;

pub(crate) fn chunk<'s>(text: &'s str, lexed: &Lexed) -> Result<ast::Chunk<'s>, Vec<Diagnostic>> {
    if let Some(error) = &lexed.error {
        return Err(vec![error.clone()]);
    }
    let mut parser = Parser::new(text, &lexed.tokens);
    // After a mistake in the grammar nothing more is certain, so like Lua this reports only that one.
    parser.script().map_err(|error| vec![error])?;
    if parser.errors.is_empty() { Ok(parser.chunk) } else { Err(parser.errors) }
}
