fn main() -> std::process::ExitCode {
    counterex::__main()
}
