fn main() -> std::process::ExitCode {
    jetbridge::main()
}
