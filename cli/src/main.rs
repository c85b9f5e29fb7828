//! The checks of `redis-script`, on the command line and in the editor.
//!
//! `project` finds the scripts, `checked` checks one, and `check`, `header` and `lsp` present the result.
//! `sent` has the texts that the server gets, for `expand`, `list` and `coverage`.

mod check;
mod checked;
mod coverage;
mod expand;
mod finding;
mod flags;
mod header;
mod list;
mod lsp;
mod project;
mod sent;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anstream::AutoStream;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use check::Format;
use flags::Flags;

const EXAMPLES: &str = "\
Examples:
  redis-script check                          every script under this folder
  redis-script check --cluster --redis 7.0 a.lua
  redis-script check --format github --deny warnings
  redis-script check - < a.lua
  redis-script header a.lua                   a header to paste into the script
  redis-script list                           each script's hash, name and place
  redis-script expand Queue::pop              the text that the server gets
  redis-script coverage -- cargo test         the Lua that the tests never ran

Exit status: 0 without errors, 1 with errors, 2 if something could not be checked,
or there was nothing to check.";

/// The stack of each worker thread. With this much, only a huge script needs a thread of its own.
/// The unused part takes no memory.
const STACK: usize = 128 << 20;

/// Finds the mistakes in Redis Lua scripts, without a server or a build.
#[derive(Parser)]
#[command(name = "redis-script", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Checks scripts. In a Cargo package, it says what the build would
    #[command(after_help = EXAMPLES)]
    Check {
        /// Files and folders, or `-` for standard input
        #[arg(value_name = "PATH", default_value = ".")]
        paths: Vec<PathBuf>,
        /// How to print the findings
        #[arg(long, value_enum, default_value_t)]
        format: Format,
        /// Also list the places that the analysis could not follow, on standard error
        #[arg(long)]
        verbose: bool,
        #[command(flatten)]
        flags: Flags,
    },
    /// Prints a header for a script that has none
    #[command(after_help = "Example:\n  redis-script header scripts/unlock.lua")]
    Header {
        /// The script, or `-` for standard input
        file: PathBuf,
    },
    /// Prints the text that is sent to the server, with its includes and names resolved
    #[command(after_help = "Example:\n  redis-script expand Queue::pop > pop.lua")]
    Expand {
        /// A Lua file, or a name or a hash from `list`
        name: String,
    },
    /// Prints the hash, name and place of each script under this folder
    #[command(
        after_help = "Example, with a hash from SLOWLOG:\n  redis-script list | grep 4e6d8fc8"
    )]
    List {
        /// How to print them
        #[arg(long, value_enum, default_value_t)]
        format: list::Format,
    },
    /// Runs the tests, and reports the lines and branches of Lua that they never ran
    #[command(after_help = "Example:\n  redis-script coverage --fail-under 90 -- cargo test")]
    Coverage(coverage::Request),
    /// Serves an editor, by the Language Server Protocol on standard input and output
    #[command(after_help = "Example, as an editor's command:\n  redis-script lsp --redis 7.0")]
    Lsp {
        /// Some editors pass this; it changes nothing
        #[arg(long, hide = true)]
        stdio: bool,
        #[command(flatten)]
        flags: Flags,
    },
}

/// How a command ended, as its exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean,
    Errors,
    CouldNotRun,
    /// The command that `coverage` ran has failed with this status.
    OfCommand(u8),
}

fn main() -> ExitCode {
    let matches = Arguments::command().get_matches();
    let arguments = Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let given = matches.subcommand().map_or(&matches, |(_, given)| given);
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK);
    let pool = pool
        .start_handler(|_| redis_script_analyzer::lend_stack(STACK * 3 / 4))
        .build()
        .map_err(io::Error::other);
    let result = pool.and_then(|pool| {
        pool.install(|| match arguments.command {
            Task::Check { paths, format, verbose, flags } => {
                check::run(&paths, format, verbose, &flags.ordered(given))
            }
            Task::Header { file } => header::run(&file),
            Task::Expand { name } => expand::run(&name),
            Task::List { format } => list::run(format),
            Task::Coverage(request) => coverage::run(&request),
            Task::Lsp { flags, .. } => lsp::run(flags.ordered(given)),
        })
    });
    ExitCode::from(match result.inspect_err(|error| say(&format!("error: {error}"))) {
        Ok(Status::Clean) => 0,
        Ok(Status::Errors) => 1,
        Ok(Status::CouldNotRun) | Err(_) => 2,
        Ok(Status::OfCommand(code)) => code,
    })
}

/// Writes to standard output, in colour only on a terminal.
fn print(text: &str) -> io::Result<()> {
    // Filtering straight into the output would cost a system call for each line.
    let mut filtered = AutoStream::new(Vec::new(), AutoStream::choice(&io::stdout()));
    filtered.write_all(text.as_bytes())?;
    print_exactly(&filtered.into_inner())
}

/// A closed pipe, as in `| head`, is no failure.
fn print_exactly(bytes: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes a line to standard error.
fn say(line: &str) {
    _ = writeln!(anstream::stderr(), "{line}");
}
