//! Installs the newest supported Redis, and prints its path.

fn main() {
    println!("{}", test_servers::Program::newest());
}
