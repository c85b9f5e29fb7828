//! Makes the mistakes that people make, one at a time, in a correct script.

use std::collections::HashSet;
use std::ops::Range;

use full_moon::ast::{
    BinOp, Call, Expression, FunctionArgs, FunctionCall, Index, LocalAssignment, LocalFunction,
    NumericFor, Prefix, Return, Suffix, Var, VarExpression,
};
use full_moon::node::Node;
use full_moon::tokenizer::TokenReference;
use full_moon::visitors::Visitor;
use redis_script_analyzer::contract::{Contract, TableName};

/// A kind of mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A letter too many in a variable's use.
    MisspeltVariable,
    /// A letter too many in a command's name.
    MisspeltCommand,
    /// `KEYS[n]` or `ARGV[n]`, one beyond the last.
    IndexPastTheEnd,
    /// No `local` before a declaration.
    DroppedLocal,
    /// No `tonumber` around a value that is then compared.
    DroppedTonumber,
    /// One argument of a command left out.
    DroppedArgument,
    /// No `math.floor` or `math.ceil` around a division.
    DroppedRounding,
    /// No `or 0` after a command.
    DroppedDefault,
    /// `PEXPIRE` for `EXPIRE`, `PX` for `EX`, or the reverse.
    OtherUnit,
    /// A number and its neighbour in each other's places, as in `ZADD key member score`.
    ExchangedOperands,
    /// No `return` before `redis.error_reply`.
    DroppedReturn,
    /// A loop over a table that starts at 0.
    LoopFromZero,
}

const UNITS: [[&str; 2]; 5] = [
    ["EXPIRE", "PEXPIRE"],
    ["EXPIREAT", "PEXPIREAT"],
    ["SETEX", "PSETEX"],
    ["EX", "PX"],
    ["EXAT", "PXAT"],
];

/// After the key, each takes a number and something else.
const PAIRED: [&str; 6] = ["ZADD", "ZINCRBY", "HINCRBY", "SETEX", "PSETEX", "LREM"];

/// One edit.
#[derive(Clone, Debug)]
pub struct Mutant {
    /// What it imitates.
    pub kind: Kind,
    /// The bytes that it replaces.
    pub range: Range<usize>,
    /// What it puts there.
    pub replacement: String,
}

impl Mutant {
    /// The edited text.
    pub fn apply(&self, text: &str) -> String {
        [&text[..self.range.start], &self.replacement, &text[self.range.end..]].concat()
    }
}

/// Every mutant of a script. They are found on `full_moon`'s tree, without the analysis under test.
pub fn mutants(text: &str, contract: &Contract) -> Vec<Mutant> {
    let mut finder = Finder {
        text,
        contract,
        mutants: Vec::new(),
        converted: Vec::new(),
        compared: HashSet::new(),
    };
    finder.visit_ast(full_moon::parse_fallible(text, full_moon::LuaVersion::lua51()).ast());
    finder.mutants
}

struct Finder<'a> {
    text: &'a str,
    contract: &'a Contract,
    mutants: Vec<Mutant>,
    /// The locals so far, each with its `tonumber` if it starts as one.
    converted: Vec<(&'a str, Option<Range<usize>>)>,
    /// The `tonumber`s that already have a mutant.
    compared: HashSet<usize>,
}

fn range(node: impl Node) -> Range<usize> {
    // `Node::range` can end before a closing bracket.
    let ends = node.tokens().map(|token| token.token().end_position().bytes());
    node.start_position().map_or(0, full_moon::tokenizer::Position::bytes)..ends.max().unwrap_or(0)
}

impl Finder<'_> {
    fn add(&mut self, kind: Kind, range: Range<usize>, replacement: impl Into<String>) {
        self.mutants.push(Mutant { kind, range, replacement: replacement.into() });
    }

    fn misspell(&mut self, name: &TokenReference) {
        let end = range(name).end;
        self.add(Kind::MisspeltVariable, end..end, "q");
    }

    /// Where the word `tonumber` stands, if the expression is a call of it, with or without a default.
    fn conversion(&self, expression: &Expression) -> Option<Range<usize>> {
        match expression {
            Expression::FunctionCall(call) => {
                Some(range(call.prefix())).filter(|name| &self.text[name.clone()] == "tonumber")
            }
            Expression::BinaryOperator { lhs, binop: BinOp::Or(_), .. } => self.conversion(lhs),
            Expression::Parentheses { expression, .. } => self.conversion(expression),
            _ => None,
        }
    }
}

impl Visitor for Finder<'_> {
    fn visit_var(&mut self, var: &Var) {
        if let Var::Name(name) = var {
            self.misspell(name);
        }
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(name) = prefix {
            self.misspell(name);
        }
    }

    fn visit_var_expression(&mut self, path: &VarExpression) {
        let table = TableName::BOTH
            .into_iter()
            .find(|table| table.lua() == &self.text[range(path.prefix())]);
        if let Some(table) =
            table.map(|name| &self.contract.tables[name]).filter(|table| table.list().is_none())
            && let Some(Suffix::Index(Index::Brackets { expression, .. })) = path.suffixes().next()
        {
            self.add(Kind::IndexPastTheEnd, range(expression), (table.fixed() + 1).to_string());
        }
    }

    fn visit_local_assignment_end(&mut self, local: &LocalAssignment) {
        if local.equal_token().is_some() {
            self.add(Kind::DroppedLocal, range(local.local_token()), "");
        }
        let mut values = local.expressions().iter();
        for name in local.names() {
            let conversion = values.next().and_then(|value| self.conversion(value));
            self.converted.push((&self.text[range(name)], conversion));
        }
    }

    fn visit_return(&mut self, statement: &Return) {
        if statement
            .returns()
            .iter()
            .any(|value| self.text[range(value)].starts_with("redis.error_reply"))
        {
            self.add(Kind::DroppedReturn, range(statement.token()), "");
        }
    }

    fn visit_numeric_for(&mut self, header: &NumericFor) {
        if &self.text[range(header.start())] == "1"
            && self.text[range(header.end())].starts_with('#')
        {
            self.add(Kind::LoopFromZero, range(header.start()), "0");
        }
    }

    fn visit_local_function(&mut self, local: &LocalFunction) {
        self.add(Kind::DroppedLocal, range(local.local_token()), "");
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::BinaryOperator { lhs, binop, rhs } = expression else { return };
        if matches!((binop, &**rhs), (BinOp::Or(_), Expression::Number(_) | Expression::String(_)))
            && self.text[range(lhs)].contains("call(")
        {
            self.add(Kind::DroppedDefault, range(lhs).end..range(rhs).end, "");
        }
        if !matches!(&self.text[range(binop.token())], "<" | ">" | "<=" | ">=" | "==" | "~=") {
            return;
        }
        for (side, other) in [(lhs, rhs), (rhs, lhs)] {
            let local = self.converted.iter().rfind(|(name, _)| *name == &self.text[range(side)]);
            if let Some(word) = self.conversion(side).or_else(|| local?.1.clone())
                && &self.text[range(other)] != "nil"
                && self.compared.insert(word.start)
            {
                self.add(Kind::DroppedTonumber, word, "");
            }
        }
    }

    fn visit_function_call(&mut self, call: &FunctionCall) {
        let arguments = call.suffixes().find_map(|suffix| match suffix {
            Suffix::Call(Call::AnonymousCall(arguments)) => Some(arguments),
            _ => None,
        });
        let Some(FunctionArgs::Parentheses { parentheses, arguments }) =
            arguments.map(AsRef::as_ref)
        else {
            return;
        };
        let callee = &self.text[range(call.prefix()).start..range(parentheses.tokens().0).start];
        if matches!(callee, "math.floor" | "math.ceil") && self.text[range(call)].contains('/') {
            self.add(
                Kind::DroppedRounding,
                range(call).start..range(parentheses.tokens().0).start,
                "",
            );
        }
        if !matches!(callee.trim(), "redis.call" | "redis.pcall" | "rcall") {
            return;
        }
        if let Some(name @ Expression::String(_)) = arguments.iter().next() {
            let end = range(name).end - 1;
            self.add(Kind::MisspeltCommand, end..end, "Q");
        }
        let (text, words) = (self.text, arguments.iter().map(range).collect::<Vec<_>>());
        let is = |word: &Range<usize>, name: &str| {
            text[word.clone()]
                .strip_prefix(['\'', '"'])
                .is_some_and(|it| it.trim_end_matches(['\'', '"']).eq_ignore_ascii_case(name))
        };
        for (word, [one, other]) in words.iter().flat_map(|word| UNITS.map(|pair| (word, pair))) {
            if is(word, one) || is(word, other) {
                let replacement = if is(word, one) { other } else { one };
                self.add(Kind::OtherUnit, word.clone(), format!("'{replacement}'"));
            }
        }
        if let [name, _, one, other] = &words[..]
            && PAIRED.iter().any(|paired| is(name, paired))
        {
            let exchanged = format!("{}, {}", &text[other.clone()], &text[one.clone()]);
            self.add(Kind::ExchangedOperands, one.start..other.end, exchanged);
        }
        let ends: Vec<_> = arguments.iter().map(|argument| range(argument).end).collect();
        for pair in ends.windows(2) {
            self.add(Kind::DroppedArgument, pair[0]..pair[1], "");
        }
    }
}
