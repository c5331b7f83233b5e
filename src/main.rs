fn main() -> std::process::ExitCode {
    perilune::run_command_line()
}
