//! Rewrites the command and sandbox tables from the supported servers.

fn main() -> std::io::Result<()> {
    for (path, text) in
        redis_script_tools::tables::generate().expect("every supported server is installed")
    {
        std::fs::write(&path, text)?;
        println!("wrote {}", path.display());
    }
    Ok(())
}
