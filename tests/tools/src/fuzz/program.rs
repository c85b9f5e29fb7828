//! Random programs that load, end, and record each line that they get past.
//! The lines of a function are indented.

use fastrand::Rng;

/// Follows a line's own statement, and ends in that line's number.
pub(super) const MARK: &str = "redis.call('SADD', 'passed', ";

const VARIABLES: [&str; 4] = ["a", "b", "c", "d"];

const ATOMS: [&str; 27] = [
    "nil",
    "true",
    "false",
    "0",
    "1",
    "2",
    "'1'",
    "'x'",
    "0.5",
    "'(1'",
    "'-inf'",
    "'xx'",
    "'get'",
    "{}",
    "{1, 2}",
    "ARGV[1]",
    "ARGV[2]",
    "KEYS[1]",
    "ARGV",
    "#ARGV",
    "redis.call('GET', KEYS[1])",
    "redis.call('EXISTS', KEYS[1])",
    "redis.call('MGET', KEYS[1])",
    "redis.pcall('INCR', KEYS[1])",
    "table.unpack",
    "tostring",
    "redis.call('TYPE', KEYS[1])",
];

/// `@` stands for an operand.
const COMMANDS: [&str; 5] = [
    "'EXPIRE', 'other', @",
    "'SET', 'text', 1, 'EX', @",
    "'SET', 'text', 1, 'NX', @",
    "'ZRANGE', 'other', @, 5",
    "'ZRANGEBYSCORE', 'other', @, 5",
];

struct Generator<'r> {
    rng: &'r mut Rng,
    lines: Vec<String>,
    functions: usize,
}

/// One program.
pub fn generate(rng: &mut Rng) -> String {
    let lines = [
        "-- KEYS[1] key",
        "-- ARGV[1] one",
        "-- ARGV[2] two",
        "local a, b, c, d = 1, '2', ARGV[1], {}",
    ];
    let mut generator = Generator { rng, lines: lines.map(String::from).to_vec(), functions: 0 };
    generator.block(3);
    generator.lines.join("\n")
}

impl Generator<'_> {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn expression(&mut self, depth: usize) -> String {
        let Some(inner) = depth.checked_sub(1) else {
            return if self.rng.bool() { self.pick(&VARIABLES) } else { self.pick(&ATOMS) }
                .to_owned();
        };
        let (left, right) = (self.expression(inner), self.expression(inner));
        match self.rng.u8(..14) {
            0..3 => format!("({left} {} {right})", self.pick(&["and", "or", "==", "~="])),
            3 | 4 => format!("({left} {} {right})", self.pick(&["+", "..", "<", "/"])),
            5 => format!("({} {left})", self.pick(&["not", "not", "#", "-"])),
            6 => format!(
                "{}({left})",
                self.pick(&["tonumber", "tostring", "assert", "unpack", "select"])
            ),
            7 => format!(
                "(type({left}) == '{}')",
                self.pick(&["string", "number", "table", "nil", "boolean"])
            ),
            8 => format!("({left})[{}]", self.pick(&["1", "2", "'ok'"])),
            9 if self.functions > 0 => {
                format!("pcall(f{}, {left}, {right})", self.rng.usize(..self.functions))
            }
            10..13 if self.functions > 0 => {
                format!("f{}({left}, {right})", self.rng.usize(..self.functions))
            }
            _ => left,
        }
    }

    /// A statement and its mark.
    fn passing(&mut self, statement: &str) {
        self.lines.push(format!("{statement}; {MARK}{})", self.lines.len() + 1));
    }

    fn nested(&mut self, opening: String, depth: usize, closing: &str) {
        self.lines.push(opening);
        let functions = self.functions;
        self.block(depth);
        self.functions = functions;
        self.lines.push(closing.to_owned());
    }

    fn block(&mut self, depth: usize) {
        for _ in 0..self.rng.usize(1..3 + depth) {
            let size = self.rng.usize(..3);
            let (variable, other) = (self.pick(&VARIABLES), self.pick(&VARIABLES));
            let value = self.expression(size);
            match (self.rng.u8(..16), depth.checked_sub(1)) {
                (0 | 1, Some(depth)) => self.nested(format!("if {value} then"), depth, "end"),
                (2, Some(depth)) => {
                    self.nested(format!("if {value} then"), depth, "else");
                    self.nested(String::new(), depth, "end");
                }
                (3, Some(depth)) => {
                    let closing = format!("if {value} then break end end");
                    self.nested("for i = 1, 3 do".to_owned(), depth, &closing);
                }
                (4, Some(depth)) => {
                    self.nested(format!("for _, {variable} in ipairs({value}) do"), depth, "end");
                }
                (5, Some(depth)) => {
                    let closing = format!("until n > 2 or {value} end");
                    self.nested("do local n = 0 repeat n = n + 1".to_owned(), depth, &closing);
                }
                (6, Some(depth)) => {
                    let parameters = self.pick(&["a, b", "c", "d, ...", ""]);
                    let opening = format!("local function f{}({parameters}) do", self.functions);
                    let start = self.lines.len();
                    self.nested(opening, depth, &format!("end return {other}, {variable} end"));
                    self.lines[start..].iter_mut().for_each(|line| line.insert(0, '\t'));
                    self.functions += 1;
                }
                (7, _) => {
                    let leave = self.pick(&["return", "return 1", "error('x')"]);
                    self.lines.push(format!("if {value} then {leave} end"));
                }
                (8 | 9, _) => self.passing(&format!("local {variable}, {other} = {value}")),
                (10, _) => {
                    let is_own = format!("type({variable}) == 'table' and {variable} ~= table");
                    self.passing(&format!("if {is_own} then {variable}[1] = {value} end"));
                }
                (11, _) => self.passing(&format!("redis.call('ECHO', {value})")),
                (12, _) => {
                    let command = self.pick(&COMMANDS).replace('@', &value);
                    self.passing(&format!("redis.call({command})"));
                }
                _ => self.passing(&format!("{variable} = {value}")),
            }
        }
    }
}
